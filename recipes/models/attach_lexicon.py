"""Give `pos` the lexicon that its recipe names, without training it again, and relink `vmwe`.

python recipes/models/attach_lexicon.py OUTPUT_FOLDER
"""

import sys
import tomllib
from pathlib import Path

from ptnlp.files.model_file import (
    SUFFIX,
    Part,
    corrected_card,
    load_of_kind,
    load_part,
    locate,
    save_part,
)


def attach_lexicon(folder: Path) -> None:
    recipe = tomllib.loads(Path(__file__).with_name("pos.toml").read_text(encoding="utf-8"))
    # Both are read first: `vmwe` finds `pos` by its hash, which is about to change.
    pos, vmwe = load_part(locate("pos")), load_part(locate("vmwe"))
    lexicon = load_of_kind(recipe["form_lexicon"], "lexicon")
    pos = Part(pos.header, pos.arrays, pos.needs | {"form_lexicon": lexicon})
    network = vmwe.header["network"]
    network = network | {"features": network["features"] | {"source": pos.digest}}
    vmwe = Part(vmwe.header | {"network": network}, vmwe.arrays, vmwe.needs | {"features": pos})
    for name, part in (("pos", pos), ("vmwe", vmwe)):
        card = corrected_card(locate(name))
        save_part(part, folder / f"{name}{SUFFIX}", self_contained=False, card=card)


if __name__ == "__main__":
    attach_lexicon(Path(sys.argv[1]))
