"""One run of `ptnlp-vectors train`, from raw text to a file in word2vec's text format."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Annotated
from zlib import crc32

import numpy as np
import torch
from msgspec import Meta, Struct
from numpy.typing import NDArray

from ptnlp.backends.torch_backend import find_device
from ptnlp.corpus.sentence import Sentence
from ptnlp.files.errors import UserError
from ptnlp.files.settings import parse_settings
from ptnlp.network.config import Count, EmbeddingWidth, LayerWidth
from ptnlp.network.ranking import RankingNetwork
from ptnlp.tokenizer.views import TOKENS
from ptnlp.training.config import RunRequest, TrainingConfig, merged, read_settings
from ptnlp.training.ignored_settings import NO_TAGGER, refuse_ignored
from ptnlp.training.loop.checkpoint import Checkpoint
from ptnlp.training.loop.trainer import Trainer
from ptnlp.training.output import check_output
from ptnlp.training.word_vectors.objective import RankingObjective
from ptnlp.training.word_vectors.vector_file import holds_text_vectors, write_text_vectors

# The embedding table's first rows are for unknown words and for the end of a sentence.
UNKNOWN, BOUNDARY, N_SPECIAL = 0, 1, 2
DEFAULT_TRAINING = {
    "epochs": 1,
    "batch_words": 2048,
    "learning_rate": 0.01,
    "weight_decay": 0,
    "clip_norm": 0,
    "averaged_epochs": 0,
}


class RankingConfig(Struct, frozen=True):
    training: TrainingConfig
    width: EmbeddingWidth = 50
    window: Annotated[int, Meta(ge=2, le=51)] = 5
    hidden_width: LayerWidth = 100
    n_words: Count = 50_000
    min_count: Count = 5


def train(request: RunRequest, sentences: Iterable[Sentence]) -> None:
    output, note = request.output, request.note
    settings = read_settings(request.config_file, request.assignments)
    check_output(output, request.resume, holds_text_vectors)
    config = parse_settings(RankingConfig, merged({"training": DEFAULT_TRAINING}, settings))
    refuse_ignored(settings, config.training, [NO_TAGGER], has_dev=False)
    device = find_device(request.device)
    words, ids = _number_words(sentences, config)
    note(f"{len(words):,} words, in a text of {len(ids):,} tokens and sentence ends")
    torch.manual_seed(config.training.seed)
    sizes = {key: getattr(config, key) for key in ("width", "window", "hidden_width")}
    network = RankingNetwork(n_rows=N_SPECIAL + len(words), **sizes).to(device)
    objective = RankingObjective(ids, config.window, config.training.batch_words, device)
    checkpoint = Checkpoint(output, (config, words, crc32(ids.data)))
    best = Trainer(network, objective, config.training, checkpoint, note).run()
    write_text_vectors(output, words, best.table.weight[N_SPECIAL:].numpy(force=True))
    checkpoint.path.unlink()


def _number_words(
    sentences: Iterable[Sentence], config: RankingConfig
) -> tuple[list[str], NDArray[np.uint32]]:
    """The vocabulary in lower case, commonest first, and the text as word ids."""
    numbers: dict[str, int] = defaultdict(count(N_SPECIAL).__next__)
    text, view = array("I"), TOKENS._replace(case="lower")
    for sentence in sentences:
        text.extend(map(numbers.__getitem__, view.apply(sentence).forms))
        text.append(BOUNDARY)
    ids, forms = np.frombuffer(text, np.uint32), list(numbers)
    counts = np.bincount(ids)[N_SPECIAL:]
    kept = np.argsort(-counts, kind="stable")[: config.n_words]
    kept = kept[counts[kept] >= config.min_count]
    if not len(kept):
        raise UserError(f"no word comes {config.min_count} times; give more text, or see min_count")
    rows = np.full(N_SPECIAL + len(forms), UNKNOWN, np.uint32)
    rows[BOUNDARY], rows[N_SPECIAL + kept] = BOUNDARY, N_SPECIAL + np.arange(len(kept))
    return [forms[index] for index in kept], rows[ids]
