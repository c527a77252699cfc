"""All the rules of a run, and how their entities join those that a sentence has."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ptnlp.corpus.confidence import confidence_key, read_confidences, write_confidences
from ptnlp.corpus.fields import FILLED_BY
from ptnlp.corpus.labels import ClassNames
from ptnlp.corpus.layout import NER
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.span_tags import SpanTags
from ptnlp.corpus.spans import Span
from ptnlp.corpus.table import Table
from ptnlp.corpus.tag_schemes import IOB2, OUTSIDE
from ptnlp.files.errors import UserError
from ptnlp.query.patterns.keys import describe_missing, has_field, likely_key
from ptnlp.query.patterns.pattern import WordPattern, WordRange
from ptnlp.tagging.rules.names import NameRules
from ptnlp.tagging.rules.rule_file import read_rules

IDENTIFIERS = "ids"


class _Ranked(NamedTuple):
    # The number of the rule's file, and its line there.
    file: int
    line: int
    label: str


class RuleSet:
    """Safe to call from several threads at once."""

    def __init__(self, names: Sequence[str], confidence: bool) -> None:
        self._confidence = confidence
        self._names: NameRules[_Ranked] = NameRules()
        self._patterns: list[tuple[WordPattern, _Ranked]] = []
        self._identifiers_file = names.index(IDENTIFIERS) if IDENTIFIERS in names else None
        self._tags = SpanTags("mend it, or leave it out")
        classes = ClassNames()
        for number, path in enumerate(names):
            for label, text, is_pattern, line in () if path == IDENTIFIERS else read_rules(path):
                ranked = _Ranked(number, line, classes.name(label))
                try:
                    if is_pattern:
                        self._patterns.append((WordPattern(text), ranked))
                    else:
                        self._names.add(text, ranked)
                except UserError as error:
                    raise UserError(str(error), path, line) from None
        self._needs = list(dict.fromkeys(field for x, _ in self._patterns for field in x.needs))

    def annotate(self, table: Table, model_column: int | None) -> None:
        """Of plain columns, `model_column` holds a model's entities, counting from the right."""
        if not all(table.lengths):
            table = Table([sentence for sentence in table.sentences if sentence.words])
        if self._needs:
            self._check_fields(table.sentences)
        found: dict[int, list[tuple[int, int, _Ranked]]] = defaultdict(list)
        for (number, start, end), rule in self._find(table):
            found[number].append((start - end, start, rule))
        spans = {number: _longest_first(some) for number, some in found.items()}
        has_place = table.layout and table.layout.is_conllu and table.layout.holds(NER)
        tags = table.values(NER) if has_place and not self._confidence else []
        # Only the tags that a model has just written are sure to be well formed.
        if tags and (model_column or set(tags) == {"_"}):
            tags = tags if model_column else [OUTSIDE] * len(tags)
            for number, some in spans.items():
                for span in some:
                    _overwrite(tags, span.shifted(table.bounds[number]))
            table.fill(NER, tags)
            return
        for number, sentence in enumerate(table.sentences):
            field = self._make_place(sentence, model_column)
            if number in spans:
                self._merge(sentence, field, spans[number])

    def _check_fields(self, sentences: Sequence[Sentence]) -> None:
        """A key of MISC may be rare, so it is refused only if it looks misspelt."""
        for field in self._needs if sentences else ():
            shown_by = "UPOS" if field == "FEATS" else field
            if not has_field(sentences, shown_by) and (field in FILLED_BY or likely_key(field)):
                raise sentences[0].error(f"in a rule: {describe_missing(field)}")

    def _find(self, table: Table) -> Iterator[tuple[WordRange, _Ranked]]:
        yield from self._names.find(table)
        for pattern, rule in self._patterns:
            yield from ((words, rule) for words in pattern.find(table.sentences))
        if self._identifiers_file is not None:
            from ptnlp.tagging.rules.identifiers import find_identifiers

            for order, (words, label) in enumerate(find_identifiers(table)):
                yield words, _Ranked(self._identifiers_file, order, label)

    def _make_place(self, sentence: Sentence, model_column: int | None) -> str:
        """Return the field for the entities, after giving every word a tag in it."""
        layout, n_words = sentence.layout, len(sentence.words)
        if layout.format == "columns":
            if model_column:
                return layout.columns[-model_column]
            sentence.fill(field := f"C{len(layout.columns) + 1}", [OUTSIDE] * n_words)
            if self._confidence:
                write_confidences(sentence, field, [], [])
            return field
        if not layout.is_conllu:
            message = f"{layout.format} has no place for the entities of --rules"
            raise sentence.error(f"{message}; pipe it through ptnlp-convert --to conllu first")
        if not (layout.holds(NER) and sentence.has(NER)):
            sentence.fill(NER, [OUTSIDE] * n_words)
        return NER

    def _merge(self, sentence: Sentence, field: str, spans: list[Span]) -> None:
        """A rule's entity replaces those that it overlaps, and its confidence is 1."""
        taken = {position for span in spans for position in span.positions}
        old = self._tags.spans(sentence, field)
        chances = dict(zip(old, read_confidences(sentence, field, old), strict=True))
        is_confident = self._confidence or any(x is not None for x in chances.values())
        kept = {
            span: chance for span, chance in chances.items() if taken.isdisjoint(span.positions)
        }
        kept |= dict.fromkeys(spans, 1.0)
        sentence.fill(field, IOB2.encode(kept, len(sentence.words)))
        if not is_confident:
            return
        known = {span: chance for span, chance in kept.items() if chance is not None}
        if sentence.layout.format == "columns":
            columns, starts = sentence.layout.columns, {x.start: p for x, p in known.items()}
            cells = [f"{starts[n]:.2f}" if n in starts else "_" for n in range(len(sentence.words))]
            sentence.fill(columns[columns.index(field) + 1], cells)
        else:
            sentence.remove_from_misc((f"{confidence_key(field)}=",))
            write_confidences(sentence, field, list(known), list(known.values()))


def _overwrite(tags: list[str], span: Span) -> None:
    """Put a span into well-formed IOB2, in place of those that it overlaps."""
    start, end = span.start, span.end
    while tags[start].startswith("I-"):
        start -= 1
    while end < len(tags) and tags[end].startswith("I-"):
        end += 1
    tags[start:end] = IOB2.encode([span.shifted(-start)], end - start)


def _longest_first(found: list[tuple[int, int, _Ranked]]) -> list[Span]:
    """Each item is minus its length, its start and its rule, so that the winners sort first."""
    spans: list[Span] = []
    taken: set[int] = set()
    for minus_length, start, rule in sorted(found):
        # A span already taken is no shorter, so it cannot lie between these two words.
        if start not in taken and start - minus_length - 1 not in taken:
            spans.append(Span.over(rule.label, start, start - minus_length))
            taken.update(spans[-1].positions)
    return spans
