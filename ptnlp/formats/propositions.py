"""Universal Propositions: a column of semantic roles for each predicate."""

from ptnlp.corpus.layout import CONLLU, FILLPRED, IS_PREDICATE, PROPOSITIONS, Layout, with_roles
from ptnlp.corpus.sentence import Row, Sentence


def predicates(sentence: Sentence) -> list[tuple[int, str]]:
    """The position of each predicate, and the column of its roles."""
    if sentence.layout.format != PROPOSITIONS.format:
        return []
    positions = [i for i, mark in enumerate(sentence.values(FILLPRED)) if mark == IS_PREDICATE]
    return list(zip(positions, sentence.layout.columns[len(PROPOSITIONS.columns) :], strict=True))


def sentence_layout(block: str, layout: Layout, is_guessed: bool) -> Layout:
    """Propositions vary in width, and until their first predicate they look like CoNLL-U."""
    n_tabs = block.count("\t", block.rfind("\n") + 1)
    is_wide = is_guessed and n_tabs >= len(layout.columns) and layout == CONLLU
    if not is_wide and layout.format != PROPOSITIONS.format:
        return layout
    n_predicates = count_predicates([line.split("\t") for line in block.split("\n")])
    return layout if is_wide and not n_predicates else with_roles(n_predicates)


def count_predicates(rows: list[Row]) -> int:
    index = PROPOSITIONS.columns.index(FILLPRED)
    return sum(row[index : index + 1] == [IS_PREDICATE] and row[0].isdigit() for row in rows)
