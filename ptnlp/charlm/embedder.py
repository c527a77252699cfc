"""Contextual string embeddings: a word's vector, read off a forward and a backward character LM."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ptnlp.backends.choice import load_backend
from ptnlp.backends.memory import SizeLimit
from ptnlp.charlm.model import BACKWARD, DIRECTIONS, FORWARD, CharLmModel
from ptnlp.charlm.stepping import STEPS_PER_CALL, of_all_layers, read_vectors
from ptnlp.files.model_file import Part

# A window is about two batches of sentences, which bounds the memory that its vectors take.
WORDS_PER_ROW = 48


class CharLm:
    """Safe to call from several threads at once."""

    def __init__(self, part: Part, device: str = "cpu", all_layers: bool = False) -> None:
        self.digest = f"{part.digest}-layers" if all_layers else part.digest
        self.model = CharLmModel.from_part(part)
        self._all_layers = all_layers
        backend = load_backend(part, device, self.model.build_network)
        self._steps = {name: backend.stage(name) for name in DIRECTIONS}
        self._rows = SizeLimit(backend.lm_rows)
        self.window_words, self.can_fork = WORDS_PER_ROW * backend.lm_rows, backend.can_fork

    def embed(self, sentences: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        """[n_words, width], the sentences end to end: the forward half, then the backward.

        With all layers, it is that for each layer in turn.
        """
        respellings, forward = self.model.respellings, self.model.directions[FORWARD]
        words = [[respellings.get(word, word) for word in sentence] for sentence in sentences]
        shape = self.model.layers if self._all_layers else (self.model.width,)
        vectors = np.empty((sum(map(len, words)), *shape), np.float32)
        middle = forward.network["hidden_width"] if self._all_layers else forward.width
        self._read(FORWARD, words, vectors[..., :middle])
        mirrored = [[word[::-1] for word in reversed(sentence)] for sentence in reversed(words)]
        self._read(BACKWARD, mirrored, vectors[::-1, ..., middle:])
        return vectors.reshape(len(vectors), math.prod(shape))

    def _read(self, name: str, sentences: list[list[str]], out: NDArray[np.float32]) -> None:
        model, step, n_steps = self.model.directions[name], self._steps[name], STEPS_PER_CALL
        shape = model.network["n_layers"], model.network["hidden_width"]
        if self._all_layers:
            step, n_steps = of_all_layers(step), 1
        read = partial(read_vectors, sentences, model.opening, model.alphabet, step, shape)
        self._rows.run(lambda n_rows: read(n_rows, out, n_steps))
