"""Rebuild the bundled word vectors from spaCy's `pt_core_news_md`.

    python recipes/models/vectors.py SPACY_MODEL_FOLDER OUTPUT

Run it in an environment that has spaCy, numpy and safetensors, from the repository's root.
"""

import sys
from pathlib import Path

import numpy as np
import spacy

sys.path.insert(0, str(Path(__file__).parents[2]))
from ptnlp.features.vectors import Vectors
from ptnlp.files.model_file import save_part

CARD = {
    "description": "word vectors that the other models share; the default for training",
    "data": "fastText vectors (CBOW, OSCAR Common Crawl and Wikipedia) by Explosion, as in "
    "spaCy's pt_core_news_md 3.8.0: 500,000 words on 20,000 rows of 300",
    "licence": "CC0",
}

if __name__ == "__main__":
    vocabulary = spacy.load(sys.argv[1]).vocab
    # The keys are in order of frequency.
    keys, rows = zip(*vocabulary.vectors.key2row.items(), strict=True)
    words = [vocabulary.strings[key] for key in keys]
    vectors = Vectors.build(words, np.array(rows), vocabulary.vectors.data, CARD)
    save_part(vectors.part, Path(sys.argv[2]))
