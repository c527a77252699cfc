"""Recognising span tags, and reading them in their standard spelling."""

import re
from collections import Counter
from collections.abc import Iterable

from ptnlp.corpus.labels import ClassNames
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.corpus.tag_schemes import OUTSIDE, decode_spans, standard_tag
from ptnlp.files.errors import excerpt

# A missing tag, which counts as `O` among span tags.
NO_TAG = "_"
# Columns of every kind hold these values, so they are no evidence either way.
_NEUTRAL = (NO_TAG, "", "-", "0")
# How DiMSUM and the `gappy` scheme write the words in an expression's gap.
_GAP = re.compile(r"(?<=[BI])[ob][obi]*+I")


def is_outside(tag: str) -> bool:
    return tag == NO_TAG or standard_tag(tag) == OUTSIDE


def has_prefix(tag: str) -> bool:
    """Whether the tag is `B-` or `I-` and a class, which only span tags are."""
    return (standard_tag(tag) or "").startswith(("B-", "I-"))


def are_span_tags(tags: Iterable[str]) -> bool:
    """Whether these are meant as span tags. A few malformed ones do not change the answer."""
    counts = Counter(tag for tag in tags if tag not in _NEUTRAL)
    fitting = {tag: standard for tag in counts if (standard := standard_tag(tag))}
    kinds = set(fitting.values())
    if 2 * sum(map(has_prefix, kinds)) > len(counts):
        return True
    if 2 * sum(map(counts.__getitem__, fitting)) <= counts.total():
        return False
    # A bare `B`, `E` or `S` is a part of speech in some tag sets.
    are_only_bare = OUTSIDE not in kinds and all(len(kind) == 1 for kind in kinds)
    return not are_only_bare or (len(fitting) == len(counts) and "B" in kinds and len(kinds) > 1)


class SpanTags:
    """Reads span tags in their standard spelling, with one name for each class."""

    def __init__(
        self, remedy: str = "mend it, or see --field", classes: ClassNames | None = None
    ) -> None:
        """`remedy` ends the message about a faulty tag."""
        self._remedy = remedy
        self._classes = classes or ClassNames()
        # The tags met so far that need no change.
        self._standard = {OUTSIDE}

    def prefer_commonest(self, tags: Iterable[str]) -> None:
        """Name each new class by its commonest spelling among these tags."""
        for tag, _ in Counter(tags).most_common():
            self._respelt(tag)

    def respell(self, tags: list[str]) -> list[str]:
        """Standardise the span tags, and leave any other value as it is."""
        if self._standard.issuperset(tags):
            return tags
        return [tag if tag in self._standard else self._respelt(tag) or tag for tag in tags]

    def read(self, sentence: Sentence, field: str, tags: list[str] | None = None) -> list[str]:
        """Standardise the field's tags, refusing any other value. Pass `tags` if already read."""
        typed = sentence.values(field) if tags is None else tags
        tags = [OUTSIDE if tag == NO_TAG else tag for tag in typed] if NO_TAG in typed else typed
        if self._standard.issuperset(tags):
            return tags
        respelt = {tag: self._respelt(tag) for tag in dict.fromkeys(tags)}
        for tag in (tag for tag, standard in respelt.items() if not standard):
            message = f"{excerpt(tag)} is not a span tag such as B-PER or O; {self._remedy}"
            raise sentence.error(message, tags.index(tag))
        if gap := _GAP.search("".join(tag[0] for tag in tags)):
            message = f"{excerpt(tags[gap.start()])} marks a gap, which a span cannot have"
            raise sentence.error(f"{message}; {self._remedy}", gap.start())
        return [respelt[tag] or tag for tag in tags]

    def spans(self, sentence: Sentence, field: str) -> list[Span]:
        return decode_spans(self.read(sentence, field))

    def _respelt(self, tag: str) -> str | None:
        standard = standard_tag(tag)
        if standard and len(standard) > 1:
            standard = standard[:2] + self._classes.name(standard[2:])
        if standard == tag:
            self._standard.add(tag)
        return standard
