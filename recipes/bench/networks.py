"""Facts about the bundled networks, from a process of their own.

peak                      this core's float32 operations a second, in a large matrix product
operations MODEL FILE     those of the model's matrix products, to tag a CoNLL-U file
sizes                     those of ner-charlm and its LM, as JSON
"""

import json
import sys
import timeit

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from ptnlp.backends.base import GRAPHS, read_weights
from ptnlp.backends.onnx_backend import OnnxBackend
from ptnlp.charlm.model import FORWARD, CharLmModel
from ptnlp.files.model_file import Part
from ptnlp.formats.reader import read_sentences
from ptnlp.tagging.model import Model, load_tagger_part

SIDE = 1536


def peak() -> float:
    """Time ONNX Runtime's product, since NumPy's does not use every CPU's widest instructions."""
    matrix, other = np.random.default_rng(1).random((2, SIDE, SIDE), np.float32)
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in "xy")
    product = helper.make_node("MatMul", ["x", "w"], ["y"])
    graph = helper.make_graph([product], "peak", [x], [y], [numpy_helper.from_array(other, "w")])
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    serialised = np.frombuffer(model.SerializeToString(), np.uint8)
    run = OnnxBackend(Part({"graph_weights": {"peak": []}}, {f"{GRAPHS}peak": serialised})).stage(
        "peak"
    )
    return 2 * SIDE**3 / min(timeit.repeat(lambda: run({"x": matrix}), number=1, repeat=8))


def per_step(part: Part, *graphs: str) -> int:
    """A multiplication and an addition for each weight of a matrix. Tables are only looked up."""
    weights = read_weights(part)
    names = [name for graph in graphs for name in part.header["graph_weights"][graph]]
    return 2 * sum(weights[x].size for x in names if weights[x].ndim > 1 and ".table." not in x)


def operations(name: str, path: str) -> int:
    """Count the fewest operations needed: no padding, and each word type encoded once."""
    part = load_tagger_part(name)
    view = Model.from_part(part).view
    forms = [form for sentence in read_sentences(path) for form in view.apply(sentence).forms]
    total = len(forms) * per_step(part, "words") + len(set(forms)) * per_step(part, "types")
    if lm := part.needs.get("charlm"):
        total += len(" ".join(forms)) * per_step(lm, *lm.header["graph_weights"])
    return total


def sizes() -> str:
    part = load_tagger_part("ner-charlm")
    model = Model.from_part(part)
    lm = CharLmModel.from_part(part.needs["charlm"]).directions[FORWARD].network
    network = model.network
    tagger = {
        "word_width": network["embeddings"]["width"],
        "input_width": network["embeddings"]["width"] + network["charlm"]["width"],
        "hidden_width": network["encoder"]["hidden_width"],
        "n_layers": network["encoder"]["n_layers"],
        "labels": model.tasks[0].labels,
    }
    shape = {key: lm[key] for key in ("embedding_width", "hidden_width", "n_layers")}
    return json.dumps({"network": shape, "tagger": tagger})


if __name__ == "__main__":
    print({"peak": peak, "operations": operations, "sizes": sizes}[sys.argv[1]](*sys.argv[2:]))
