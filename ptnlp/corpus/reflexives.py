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
# How far back the verb may be that gives an infinitive its person: `não quero mais me queixar`.
REACH = 4
# The name of a model's input feature, and its values.
AGREEMENT, AGREES, DISAGREES = "agreement", "Yes", "No"


def agreement(forms: Sequence[str], upos: Sequence[str], feats: Sequence[str]) -> list[str]:
    """For each word of a sentence: AGREES or DISAGREES if it is `me`, `te`, `nos` or `vos`."""
    marks = ["_"] * len(forms)
    for i, form in enumerate(forms):
        if (agreeing := REFLEXIVES.get(form.lower())) and upos[i] == "PRON":
            verbs = [j for j in range(len(forms))[max(i - REACH, 0) : i + 2] if _is_verb(upos[j])]
            # Its own verb is beside it. Where that has no person, the nearest one before decides.
            personal = [j for j in verbs if "Person=" in feats[j]]
            deciding = [j for j in personal if abs(j - i) == 1] or personal[-1:]
            agrees = any(agreeing <= set(feats[j].split("|")) for j in deciding)
            marks[i] = AGREES if agrees or not deciding else DISAGREES
    return marks


def _is_verb(upos: str) -> bool:
    return upos in ("VERB", "AUX")
