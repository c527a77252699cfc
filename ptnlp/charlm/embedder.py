"""Contextual string embeddings: a word's vector, read off a forward and a backward character LM."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ptnlp.backends.onnx_backend import OnnxGraphs
from ptnlp.charlm.model import BACKWARD, DIRECTIONS, FORWARD, CharLmModel
from ptnlp.charlm.stepping import STEPS_PER_CALL, Step, of_all_layers, read_vectors
from ptnlp.files.extras import require_extra
from ptnlp.files.model_file import Part

# Sentences read side by side: enough for a step's product to outweigh fetching its weights.
CPU_ROWS, GPU_ROWS = 96, 1024
# A window of a stream is about two such batches, which bounds the memory that its vectors take.
WORDS_PER_ROW = 48


class CharLm:
    """Safe to call from several threads at once."""

    def __init__(self, part: Part, device: str = "cpu", all_layers: bool = False) -> None:
        self.digest = f"{part.digest}-layers" if all_layers else part.digest
        self.model = CharLmModel.from_part(part)
        self._all_layers = all_layers
        self._n_rows = CPU_ROWS if device == "cpu" else GPU_ROWS
        self.window_words = WORDS_PER_ROW * self._n_rows
        self._steps: dict[str, Step]
        if device == "cpu":
            graphs = OnnxGraphs(part)
            self._steps = {name: graphs.runner(name) for name in DIRECTIONS}
        else:
            require_extra("train", f"the device {device}")
            from ptnlp.backends.torch_backend import charlm_steps

            self._steps = charlm_steps(self.model, part, device)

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
        while True:
            n_rows = self._n_rows
            try:
                return read_vectors(
                    sentences, model.opening, model.alphabet, step, shape, n_rows, out, n_steps
                )
            except MemoryError:
                if n_rows == 1:
                    raise
                self._n_rows = n_rows // 2
