"""All that a character LM knows besides its weights, to and from the header of its file."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ptnlp.features.alphabet import Alphabet
from ptnlp.files.model_file import Part

if TYPE_CHECKING:
    from ptnlp.network.charlm import CharLmNetwork

FORWARD, BACKWARD = "forwards", "backwards"
DIRECTIONS = (FORWARD, BACKWARD)


@dataclass
class DirectionModel:
    # A `DirectionConfig` as JSON data.
    network: dict[str, Any]
    alphabet: Alphabet
    # What the LM reads before a sentence: whatever ended one in its training.
    opening: str = "\n"

    @property
    def width(self) -> int:
        return int(self.network["projection_width"] or self.network["hidden_width"])


@dataclass
class CharLmModel:
    directions: dict[str, DirectionModel]
    # Tokens that some corpora write as no text does, with what the LM is given instead.
    respellings: dict[str, str]

    @classmethod
    def from_part(cls, part: Part) -> "CharLmModel":
        directions = {
            name: DirectionModel(x["network"], Alphabet(x["alphabet"]), x["opening"])
            for name, x in part.header["directions"].items()
        }
        return cls(directions, part.header["respellings"])

    def to_header(self) -> dict[str, Any]:
        directions = {
            name: {"network": x.network, "alphabet": x.alphabet.entries, "opening": x.opening}
            for name, x in self.directions.items()
        }
        return {"kind": "charlm", "directions": directions, "respellings": self.respellings}

    @property
    def layers(self) -> tuple[int, int]:
        """How many both directions have, or 0 if they differ; and the width of two side by side."""
        first, second = (direction.network for direction in self.directions.values())
        n_layers = first["n_layers"] if first["n_layers"] == second["n_layers"] else 0
        return n_layers, first["hidden_width"] + second["hidden_width"]

    @property
    def width(self) -> int:
        return sum(direction.width for direction in self.directions.values())

    def build_network(self) -> "CharLmNetwork":
        from ptnlp.files.settings import parse_settings
        from ptnlp.network.charlm import CharLmNetwork, DirectionConfig

        shapes = {
            name: (parse_settings(DirectionConfig, x.network), len(x.alphabet))
            for name, x in self.directions.items()
        }
        return CharLmNetwork(shapes)
