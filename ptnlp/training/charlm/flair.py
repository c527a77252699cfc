"""Importing a forward and a backward Flair LM as one character LM."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from msgspec.structs import asdict
from torch import Tensor

from ptnlp import __version__
from ptnlp.backends.torch_backend import to_tensors
from ptnlp.charlm.model import BACKWARD, DIRECTIONS, FORWARD, CharLmModel, DirectionModel
from ptnlp.features.alphabet import Alphabet
from ptnlp.files.errors import UserError, excerpt
from ptnlp.files.model_file import save_part
from ptnlp.files.settings import parse_settings
from ptnlp.network.charlm import Direction, DirectionConfig
from ptnlp.training.charlm.flair_file import read_saved
from ptnlp.training.export.onnx_export import export_charlm
from ptnlp.training.output import check_output

MODULE_NAMES = {"encoder": "table", "rnn": "lstm", "proj": "projection", "decoder": "decoder"}
REMEDY = "give a whole file from Flair's LanguageModel.save, such as best-lm.pt"
# If a real character uses row 0 too, this lowers the unknown's score, so that the character
# keeps its probability.
UNKNOWN_PENALTY = 10


@dataclass
class Imported:
    direction: str
    model: DirectionModel
    weights: dict[str, Tensor]
    has_decoder: bool


def import_pair(first: Path, second: Path, output: Path, note: Callable[[str], None]) -> None:
    check_output(output, resume=True)
    pair = {path: _read(path) for path in (first, second)}
    paths = {lm.direction: path for path, lm in pair.items()}
    if len(paths) < len(DIRECTIONS):
        message = f"reads {pair[first].direction}, as {first} does; give one LM of each direction"
        raise UserError(message, str(second))
    model = CharLmModel({name: pair[paths[name]].model for name in DIRECTIONS}, respellings={})
    network = model.build_network()
    for path, lm in pair.items():
        network.directions[lm.direction].load_state_dict(lm.weights)
        if not lm.has_decoder:
            note(f"{path} has no decoder: it embeds as in Flair, but --init-from must learn one")
    card = {
        "description": "A forward and a backward character LM, imported from Flair",
        "trained": f"with Flair; imported by ptnlp {__version__} "
        f"from {paths[FORWARD].name} and {paths[BACKWARD].name}",
    }
    save_part(export_charlm(model, network, is_exact=True).with_header(card=card), output)


def _read(path: Path) -> Imported:
    try:
        return _convert(read_saved(path))
    except UserError as error:
        raise UserError(f"{error}; {REMEDY}", str(path)) from None
    # A damaged pickle can raise nearly anything.
    except Exception as error:
        if isinstance(error, OSError) and error.filename:
            raise
        raise UserError(f"not a Flair LM, or damaged or cut short; {REMEDY}", str(path)) from None


def _convert(saved: dict[str, Any]) -> Imported:
    # Older releases had only the LSTM, and only the line end between documents.
    kind, opening = saved.get("recurrent_type", "LSTM"), saved.get("document_delimiter", "\n")
    if kind.upper() != "LSTM":
        raise UserError(f"its network is a {excerpt(kind)}, and only an LSTM can be imported")
    if not isinstance(opening, str):
        raise TypeError("the delimiter is not text")
    weights = {}
    for name, weight in to_tensors(saved["state_dict"]).items():
        module, _, rest = name.partition(".")
        weights[f"{MODULE_NAMES[module]}.{rest}"] = weight
        if not weight.isfinite().all():
            raise UserError("has weights that are not numbers, as after a training that diverged")
    shape = {
        "embedding_width": saved["embedding_size"],
        "hidden_width": saved["hidden_size"],
        "n_layers": saved["nlayers"],
        "projection_width": saved["nout"] or 0,
    }
    config, has_decoder = parse_settings(DirectionConfig, shape), "decoder.weight" in weights
    model = DirectionModel(asdict(config), _select_rows(saved["dictionary"], weights), opening)
    if not has_decoder:
        weights["decoder.weight"] = torch.zeros(len(model.alphabet), model.width)
        weights["decoder.bias"] = torch.zeros(len(model.alphabet))
    # Fails unless the weights are of the stated sizes, and takes no memory to find out.
    with torch.device("meta"):
        Direction(config, n_rows=len(model.alphabet)).load_state_dict(weights, assign=True)
    return Imported(FORWARD if saved["is_forward_lm"] else BACKWARD, model, weights, has_decoder)


def _select_rows(dictionary: dict[bytes, int], weights: dict[str, Tensor]) -> Alphabet:
    """Keep the rows of single characters, after row 0, which Flair uses for unknown ones."""
    rows = {item.decode(): row for item, row in dictionary.items() if len(item.decode()) == 1}
    for name in weights.keys() & {"table.weight", "decoder.weight", "decoder.bias"}:
        weights[name] = weights[name][torch.tensor([0, *rows.values()])]
    if 0 in rows.values() and "decoder.bias" in weights:
        weights["decoder.bias"][0] -= UNKNOWN_PENALTY
    return Alphabet(list(rows))
