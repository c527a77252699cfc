"""Contextual string embeddings: a word's vector, read off a forward and a backward character LM."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ptnlp.arrays.charlm import Step, read_vectors
from ptnlp.arrays.model_file import Part
from ptnlp.arrays.runtime import OnnxGraphs
from ptnlp.pipeline.charlm_model import BACKWARD, DIRECTIONS, FORWARD, CharLmModel

# Sentences read side by side: enough for a step's product to outweigh fetching its weights.
N_ROWS = {"cpu": 96, "cuda": 1024}
# A window of a stream is about two such batches, which bounds the memory that its vectors take.
WORDS_PER_ROW = 48


class CharLm:
    """Safe to call from several threads at once."""

    def __init__(self, part: Part, device: str = "cpu") -> None:
        self.digest = part.digest
        self.model = CharLmModel.from_part(part)
        self._n_rows = N_ROWS[device]
        self.window_words = WORDS_PER_ROW * self._n_rows
        self._steps: dict[str, Step]
        if device == "cpu":
            graphs = OnnxGraphs(part)
            self._steps = {name: graphs.runner(name) for name in DIRECTIONS}
        else:
            from ptnlp.pipeline.torch_runtime import charlm_steps

            self._steps = charlm_steps(self.model, part, device)

    def embed(self, sentences: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        """[n_words, width], the sentences end to end: the forward half, then the backward."""
        respellings = self.model.respellings
        words = [[respellings.get(word, word) for word in sentence] for sentence in sentences]
        vectors = np.empty((sum(map(len, words)), self.model.width), np.float32)
        middle = self.model.directions[FORWARD].width
        self._read(FORWARD, words, vectors[:, :middle])
        mirrored = [[word[::-1] for word in reversed(sentence)] for sentence in reversed(words)]
        self._read(BACKWARD, mirrored, vectors[::-1, middle:])
        return vectors

    def _read(self, name: str, sentences: list[list[str]], out: NDArray[np.float32]) -> None:
        model = self.model.directions[name]
        shape = model.network["n_layers"], model.network["hidden_width"]
        read_vectors(
            sentences, model.opening, model.alphabet, self._steps[name], shape, self._n_rows, out
        )
