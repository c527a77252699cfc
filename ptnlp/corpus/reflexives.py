"""Whether a Portuguese clitic is reflexive: it is in `eu me queixo`, but not in `ele me vê`."""

from collections.abc import Sequence

# Each reflexive pronoun, and the features of a verb that agrees with it.
REFLEXIVES = {
    "me": {"Person=1", "Number=Sing"},
    "te": {"Person=2", "Number=Sing"},
    "nos": {"Person=1", "Number=Plur"},
    "vos": {"Person=2", "Number=Plur"},
    "se": set(),
}
# PARSEME's names for an inherently reflexive verb, since 1.1 and in 1.0.
REFLEXIVE_CLASSES = ("irv", "ireflv")
SUBJECTS = {"me": "eu", "te": "tu", "nos": "nós", "vos": "vós"}
# The name of a model's input feature, and its values. An infinitive or a gerund leaves it open.
AGREEMENT, AGREES, DISAGREES, OPEN = "agreement", "Yes", "No", "Open"


def agreement(forms: Sequence[str], upos: Sequence[str], feats: Sequence[str]) -> list[str]:
    """For each word of a sentence, one of those values if it is `me`, `te`, `nos` or `vos`."""
    marks = ["_"] * len(forms)
    for i, form in enumerate(map(str.lower, forms)):
        if form in SUBJECTS and upos[i] == "PRON":
            beside = [j for j in (i - 1, i + 1) if 0 <= j < len(forms)]
            verbs = [feats[j].split("|") for j in beside if upos[j] in ("VERB", "AUX")]
            # A tagger often takes `queixava` for a third person.
            has_subject = SUBJECTS[form] in map(str.lower, forms[max(i - 2, 0) : i])
            if has_subject or any(map(REFLEXIVES[form].issubset, verbs)):
                marks[i] = AGREES
            else:
                marks[i] = DISAGREES if verbs and "VerbForm=Fin" in verbs[-1] else OPEN
    return marks
