"""Export the bundled taggers' graphs again, in 8-bit integers, from the weights that they hold.

Usage: graphs.py FOLDER, which gets the models.
"""

import sys
from dataclasses import replace
from pathlib import Path

from ptnlp.backends.base import read_weights
from ptnlp.backends.torch_backend import to_tensors
from ptnlp.files.model_file import Part, bundled_names, corrected_card, load_part, locate, save_part
from ptnlp.tagging.model import Model
from ptnlp.training.export.onnx_export import tagger_part


def exported_again(part: Part, card: dict[str, str], source: Part | None) -> Part:
    """`source` takes the place of the tagger that predicts its features."""
    model = Model.from_part(part)
    model.network = model.network | {"encoder": model.network["encoder"] | {"int8": True}}
    if source:
        model.features = replace(model.features, source=source)
        model.network["features"] = model.network["features"] | {"source": source.digest}
    network = model.build_network()
    network.load_state_dict(to_tensors(read_weights(part)))
    fresh = tagger_part(model, network, dict(part.arrays))
    changes = {key: fresh.header[key] for key in ("network", "graph_weights", "integer_encoder")}
    header = part.header | changes | {"card": part.header["card"] | card}
    return Part(header, fresh.arrays, fresh.needs)


if __name__ == "__main__":
    # All are read before any is written, since one finds another by its hash.
    parts = {path: load_part(path) for path in map(locate, bundled_names())}
    done: dict[Part | None, Part] = {}
    for path, part in sorted(parts.items(), key=lambda item: "features" in item[1].needs):
        if part.header["kind"] == "tagger":
            source = done.get(part.needs.get("features"))
            done[part] = exported_again(part, corrected_card(path), source)
            save_part(done[part], Path(sys.argv[1], path.name), self_contained=False)
