"""Labelled precision, recall and F1 of semantic roles, given the predicates."""

from itertools import zip_longest

from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.files.errors import UserError, excerpt
from ptnlp.formats.propositions import predicates
from ptnlp.scoring.base_scorer import Scorer, ScoreTable, class_table
from ptnlp.scoring.shared_offsets import place_spans
from ptnlp.scoring.stretch import Stretch, locate_word


class RoleScorer(Scorer):
    def count(self, stretch: Stretch) -> None:
        gold, system = _propositions(stretch.gold), _propositions(stretch.system)
        _require_same_predicates(stretch, list(gold), list(system))
        label_map = self.settings.label_map
        for pair in zip(gold.values(), system.values(), strict=True):
            roles = map(self.class_names.spans, pair)
            placed = place_spans(stretch, *(map(label_map.spans, roles) if label_map else roles))
            self.count_exact_spans(*placed)
            self.add_span_confusions("role", *placed)

    def tables(self) -> list[ScoreTable]:
        overall = self.counts["classes"].overall()
        if not overall.gold:
            message = "no word has a semantic role; give the annotated file as gold"
            raise UserError(message, self.gold.first.source)
        if not overall.system:
            self.note("the system gives no role at all; is it the blind file?")
        return [class_table("roles", "role", self.counts["classes"])]


def _propositions(sentences: list[Sentence]) -> dict[Span, list[Span]]:
    """Map each predicate in the sentences to its arguments."""
    found, offset = {}, 0
    for sentence in sentences:
        for position, column in predicates(sentence):
            roles = enumerate(sentence.values(column), offset)
            arguments = [Span(role, (i,)) for i, role in roles if role not in ("_", "")]
            found[Span("", (offset + position,))] = arguments
        offset += len(sentence.words)
    return found


def _require_same_predicates(stretch: Stretch, gold: list[Span], system: list[Span]) -> None:
    placed = place_spans(stretch, gold, system)
    for index, (in_gold, in_system) in enumerate(zip_longest(*placed)):
        if in_gold and in_system and in_gold.place == in_system.place:
            continue
        is_gold = not in_system or (in_gold and in_gold.place < in_system.place)
        sentences, other = stretch[:2] if is_gold else (stretch.system, stretch.gold)
        sentence, position = locate_word(sentences, (gold if is_gold else system)[index].start)
        raise sentence.error(
            f"the predicates differ: {excerpt(sentence.forms()[position])} is one here, "
            f"but not in the sentence at {other[0].source}:{other[0].line}; "
            "run the system on gold's predicates",
            position,
        )
