"""Code that no network of ours has yet: it exports and agrees with torch, or is refused."""

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional

from ptnlp.training.export.tracing.builder import ExportError
from ptnlp.training.export.tracing.trace import trace


class Wrapped(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, inputs):
        return self.function(inputs["x"])


class Transposed(nn.Module):
    def forward(self, x):
        return x.transpose(1, 2)


def example(n_steps, n_rows):
    return {"x": np.random.default_rng(n_steps).normal(size=(n_steps, n_rows, 4)).astype("f")}


def traced(module):
    return trace(module, example(2, 3), example(9, 6))


def flat(results):
    return [results] if torch.is_tensor(results) else [x for part in results for x in flat(part)]


def added_in_place(x):
    total = x.clone()
    total += x.exp()
    return torch.ones(4).mul_(total.mean((0, 1))), functional.relu(total, inplace=True)


def changed_through_a_view(x):
    doubled = 2 * x
    doubled[0].relu_()
    return doubled


def assigned(x):
    copy = x.clone()
    copy[0] = 0
    return copy


torch.manual_seed(0)
ORDINARY = {
    "activations": lambda x: [
        f(x) for f in (nn.GELU(), nn.SiLU(), nn.LeakyReLU(0.2), nn.Dropout().eval(), torch.erf)
    ],
    "arithmetic": lambda x: [1 - x, 2 / (x**2 + 1), -x / 3, x.abs().sqrt(), x.abs().log()],
    "more arithmetic": lambda x: [x.exp().rsqrt(), x.sin().maximum(x.cos()), x.minimum(-x)],
    "comparisons": lambda x: [(x > 0) | (x <= -1), (x > 0).long() / 2, (x > 0).sum(2) > 1.5],
    "reductions": lambda x: [x.mean(), x.amin(0, True), x.logsumexp(-1), *x.max(1)],
    "softmax": lambda x: [functional.softmax(x, dim=0), x.log_softmax(-1), x.clamp(min=0)],
    "products": lambda x: [x.bmm(x.transpose(1, -1)), torch.einsum("srw,trw->rst", x, x)],
    "indices": lambda x: [x[..., -1], x[None, 1:, ::2, None], x[0, :, [3, 1]], x[-1].T],
    "pieces": lambda x: [*x.split([1, 3], 2), *x.chunk(3, -1), *x.split(3, dim=2), *x.unbind(2)],
    "sizes": lambda x: [
        x.view(x.size(0) * x.shape[1], -1),
        x[: x.shape[0] - 1] / x.size(dim=1),
        x.new_ones(x.shape[:2]) * x.shape[-1] ** 0.5,
        torch.arange(1, 20 - x.shape[0], 2),
    ],
    "shapes": lambda x: [x.flatten(), x[:1].expand_as(x), x[..., :1].squeeze(2), x.squeeze(2)],
    "padding": lambda x: functional.pad(x, (1, 0, 2, 3), value=5),
    "in place": added_in_place,
    "norm": nn.LayerNorm(4, elementwise_affine=False),
    "no bias": nn.Sequential(nn.Linear(4, 5, False), nn.Flatten(0, 1), nn.Linear(5, 2, False)),
    "convolution": nn.Sequential(
        Transposed(), nn.Conv1d(4, 6, 3, padding="same", dilation=2), nn.Conv1d(6, 2, 2, 2, 1)
    ),
    "lstm": nn.LSTM(4, 3, num_layers=2, bidirectional=True, batch_first=True),
    "gru": nn.GRU(4, 3, num_layers=2, bidirectional=True),
}
REFUSED = {
    "`sort`: add its translation": lambda x: x.sort().values,
    "`add` with these arguments": lambda x: x.add(x, alpha=2),
    "`item`": lambda x: x * x.sum().item(),
    "`__bool__`": lambda x: x if x.sum() > 0 else -x,
    "`__setitem__`": assigned,
    "in place": changed_through_a_view,
    "by a mask": lambda x: x[x > 0],
    "not `len`": lambda x: x.reshape(len(x), -1),
    "do not loop": lambda x: sum(step for step in x),
    "combine them only": lambda x: x[: x.shape[0] // 2],
    "without biases": nn.LSTM(4, 3, bias=False),
}


@pytest.mark.parametrize("name", ORDINARY)
def test_a_graph_equals_torch_on_a_batch_of_another_size(name, monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    module, inputs = Wrapped(ORDINARY[name]), example(5, 7)
    session = onnxruntime.InferenceSession(traced(module).SerializeToString())
    expected = flat(module({"x": torch.from_numpy(inputs["x"])}))
    for found, wanted in zip(session.run(None, inputs), expected, strict=True):
        torch.testing.assert_close(torch.from_numpy(found), wanted)


@pytest.mark.parametrize("message", REFUSED)
def test_what_a_graph_cannot_do_is_refused(message):
    with pytest.raises(ExportError, match=message):
        traced(Wrapped(REFUSED[message]))


def test_a_recurrent_layer_is_one_operator_and_the_graph_is_the_same_each_time():
    first, second = (traced(Wrapped(ORDINARY["lstm"])) for _ in range(2))
    assert [node.op_type for node in first.graph.node].count("LSTM") == 2
    assert first.SerializeToString() == second.SerializeToString()
