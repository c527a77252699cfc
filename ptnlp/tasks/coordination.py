"""Expressions that share their verb, as in `fez um gol e uma falta`.

One layer of tags holds only one of them, so the others are taken from the lexicon's candidates.
"""

from collections import defaultdict
from collections.abc import Sequence

from ptnlp.corpus.spans import Span
from ptnlp.features.expression_lexicon import Candidate

# What may stand between a conjunction and its noun. CONJ is the name of UD version 1.
BEFORE_NOUN = ("DET", "NUM", "ADJ", "ADV")
CONJUNCTIONS = ("CCONJ", "CONJ")
VERBS = ("VERB", "AUX")


def with_shared_verbs(
    spans: list[Span], candidates: list[Candidate], forms: Sequence[str], upos: Sequence[str]
) -> list[Span]:
    """Add each candidate that differs from an expression only in a coordinated last noun."""
    known = {candidate.positions for candidate in candidates}
    by_start = defaultdict(list)
    for _, positions, _ in candidates:
        by_start[positions[:-1]].append(positions)
    spans = [part for span in spans for part in _unchained(span, known, forms, upos)]
    taken = {position for span in spans for position in span.positions}
    added = []
    for span in spans:
        for positions in by_start[span.positions[:-1]]:
            if positions[-1] not in taken and _share(span.positions, positions, forms, upos):
                taken.add(positions[-1])
                added.append(Span(span.label, positions))
    return spans + added


def _unchained(
    span: Span, known: set[tuple[int, ...]], forms: Sequence[str], upos: Sequence[str]
) -> list[Span]:
    """The tags may also string the verb and both nouns into one expression."""
    first, second = span.positions[:-1], span.positions[:-2] + span.positions[-1:]
    if (
        span.positions not in known
        and {first, second} & known
        and _share(first, second, forms, upos)
    ):
        return [Span(span.label, first), Span(span.label, second)]
    return [span]


def _share(
    one: tuple[int, ...], other: tuple[int, ...], forms: Sequence[str], upos: Sequence[str]
) -> bool:
    if len(one) < 2 or one[:-1] != other[:-1] or not upos[one[-1]] == upos[other[-1]] == "NOUN":
        return False
    first, second = sorted((one[-1], other[-1]))
    between = [i for i in range(first + 1, second) if upos[i] not in BEFORE_NOUN]
    if not between or any(upos[i] in VERBS for i in between):
        return False
    return upos[between[-1]] in CONJUNCTIONS or forms[between[-1]] == ","
