"""Starting from another model's weights, whatever labels that one had."""

import torch

from ptnlp.backends.base import read_weights
from ptnlp.files.errors import UserError
from ptnlp.files.model_file import Part
from ptnlp.network.tagger import TaggerNetwork
from ptnlp.tagging.model import Model


@torch.no_grad()
def inherit_weights(network: TaggerNetwork, model: Model, parent: Part) -> None:
    old = {name: torch.from_numpy(array) for name, array in read_weights(parent).items()}
    new = network.state_dict()
    if _under(old, "encoder.").keys() != _under(new, "encoder.").keys():
        raise UserError("the settings change the layers of the encoder, which --init-from keeps")
    parent_model = Model.from_part(parent)
    old_entries = {name: x.entries for name, x in parent_model.features.vocabularies.items()}
    keeps_features = list(old_entries) == list(model.features.vocabularies) and all(
        vocabulary.entries[: len(old_entries[name])] == old_entries[name]
        for name, vocabulary in model.features.vocabularies.items()
    )
    adds_charlm = bool(model.features.charlm) and "charlm" not in parent.needs
    fresh = ("heads.",) if keeps_features else ("heads.", "features.")
    for name in (name for name in new if name in old and not name.startswith(fresh)):
        # A vocabulary only grows, so its table keeps its first rows.
        rows = new[name][: len(old[name])] if name.endswith("table.weight") else new[name]
        if adds_charlm and name.endswith("weight_ih_l0") and ".0." in name and "encoder." in name:
            rows = _first_columns(rows, old[name].shape[1])
        if rows.shape != old[name].shape:
            raise UserError(f"the settings change the shape of {name}, which --init-from keeps")
        rows.copy_(old[name])
    for number, task in enumerate(model.tasks):
        if old_task := parent_model.task_like(task):
            old_head = _under(old, f"heads.{parent_model.tasks.index(old_task)}.")
            new_head = _under(new, f"heads.{number}.")
            if adds_charlm:
                first = "hidden.0.weight" if "hidden.0.weight" in old_head else "labels.weight"
                new_head[first] = _first_columns(new_head[first], old_head[first].shape[1])
            _inherit_head(new_head, task.labels, old_head, old_task.labels)


def _first_columns(weight: torch.Tensor, count: int) -> torch.Tensor:
    """The other columns read an LM that the parent lacked, and start at zero."""
    weight[:, count:] = 0
    return weight[:, :count]


def _under(weights: dict[str, torch.Tensor], prefix: str) -> dict[str, torch.Tensor]:
    return {k.removeprefix(prefix): v for k, v in weights.items() if k.startswith(prefix)}


def _inherit_head(
    new: dict[str, torch.Tensor],
    labels: list[str],
    old: dict[str, torch.Tensor],
    old_labels: list[str],
) -> None:
    """Labels that both models have keep their weights; the others start afresh."""
    last = "labels.weight" if "labels.weight" in new else "vectors.weight"
    if new[last].shape[1] != old[last].shape[1]:
        raise UserError("the settings change the shape of a head, which --init-from keeps")
    old_ids = {label: index for index, label in enumerate(old_labels)}
    rows = [index for index, label in enumerate(labels) if label in old_ids]
    old_rows = [old_ids[labels[index]] for index in rows]
    for name in new.keys() & old.keys():
        weight = old[name].to(new[name].device)
        if name.startswith("labels."):
            new[name][rows] = weight[old_rows]
        elif name == "relations":
            side = len(weight)
            new[name].view(side, -1, side)[:, rows] = weight.view(side, -1, side)[:, old_rows]
        elif name == "crf.transitions":
            states, old_states = torch.tensor([*rows, -1]), torch.tensor([*old_rows, -1])
            new[name][states[:, None], states] = weight[old_states[:, None], old_states]
        elif new[name].shape == weight.shape:
            new[name].copy_(weight)
