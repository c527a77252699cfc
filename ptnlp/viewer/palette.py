"""A colour for each class and each verdict."""

from typing import NamedTuple

from ptnlp.viewer.marks import CORRECT, MISLABELLED, MISSED, SPURIOUS, Mark


class Colour(NamedTuple):
    # An angle in OKLCH, whose lightness the page sets by its theme.
    hue: int
    # The nearest xterm colour that shows on both dark and light backgrounds.
    terminal: int


BLUE, GREEN, ORANGE, PURPLE = Colour(250, 33), Colour(148, 34), Colour(62, 172), Colour(305, 135)
TEAL, RED = Colour(195, 37), Colour(22, 196)
# Ordered so that each colour differs clearly from those before it.
OTHERS = [Colour(350, 169), Colour(105, 142), RED, Colour(278, 99), Colour(172, 36)]
OTHERS += [Colour(42, 166), Colour(222, 31), Colour(126, 70), Colour(328, 164), Colour(84, 136)]
OF_VERDICT = {CORRECT: GREEN, MISSED: ORANGE, SPURIOUS: RED, MISLABELLED: PURPLE}
# The commonest classes look the same on every page.
OF_CLASS = {"PESSOA": BLUE, "LOCAL": GREEN, "ORGANIZACAO": ORANGE, "TEMPO": PURPLE, "VALOR": TEAL}
OF_CLASS |= {"PER": BLUE, "LOC": GREEN, "ORG": ORANGE}


class Palette:
    """Classes without a fixed colour are given one in order of appearance."""

    def __init__(self) -> None:
        self._others: dict[str, Colour] = {}

    def colour(self, mark: Mark) -> Colour:
        if mark.verdict:
            return OF_VERDICT[mark.verdict]
        if mark.label in OF_CLASS:
            return OF_CLASS[mark.label]
        return self._others.setdefault(mark.label, OTHERS[len(self._others) % len(OTHERS)])
