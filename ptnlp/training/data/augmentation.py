"""Further copies of a corpus's sentences, as people also write them."""

import random
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from ptnlp.corpus.layout import Layout
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spans import Span
from ptnlp.corpus.table import Table
from ptnlp.tagging.feature_reader import FeatureReader
from ptnlp.tokenizer.views import View
from ptnlp.training.config import RunConfig, TrainingConfig
from ptnlp.training.data.corpus import Corpus
from ptnlp.training.data.examples import Example, Respellings, read_examples

# Stems whose silent consonant, at the bar, the orthographic agreement of 1990 dropped.
SILENT_C = (
    "a|ç[ãõ] rea|ç reda|ç atra|ç transa|ç dire|ç sele|ç cole|ç corre|ç prote|ç inspe|ç infe|ç "
    "a|tos?$ a|tor(?![dm]) a|tiv a|tua a|triz "
    "fa|tor se|tor dire|t elé|tri ele|tr arquite|t proje|t obje|t "
    "cole|tiv efe|t inspe|t prote|t exa|t espe|tácul perspe|tiv respe|tiv corre|t"
)
SILENT_P = "ó|tim o|timi ado|ç ado|ta ado|to ba|tis exce|ç exce|to rece|ç egi|to"
RESPELLINGS = [
    *(
        rule
        for letter, stems in (("c", SILENT_C), ("p", SILENT_P))
        for before, after in (stem.split("|") for stem in stems.split())
        for rule in (
            (rf"\b({before}){letter}(?={after})", r"\1"),
            (rf"\b({before})(?={after})", rf"\1{letter}"),
        )
    ),
    # Brazil's old accents, and the vowels that Portugal and Brazil still write differently.
    ("(?<=[qg])ü", "u"),
    ("éi(?=as?$)", "ei"),
    ("ôo", "oo"),
    ("ó(?=[nm][aeio])", "ô"),
    ("ô(?=[nm][aeio])", "ó"),
    ("é(?=[nm]i|ner)", "ê"),
    ("ê(?=[nm]i|ner)", "é"),
]
ANY_RESPELLING = re.compile("|".join(pattern for pattern, _ in RESPELLINGS), re.IGNORECASE)
VIEWS = [
    View._make((*choice, "given"))
    for choice in product(("whole", "split"), ("whole", "split", "apart"), ("whole", "apart"))
]
WORDS = Layout("columns", ("FORM",))


def respellings(corpus: Corpus, config: TrainingConfig) -> Respellings:
    recased = 0 if corpus.view.case == "lower" else config.recased_share
    shares: Respellings = {
        # A folding model meets capitals only in short sentences and parts of others.
        str.upper: recased / 10 if corpus.view.case == "folded" else recased,
        str.lower: recased,
        without_accents: config.unaccented_share,
        respelled: config.respelled_share,
    }
    return {respell: share for respell, share in shares.items() if share}


def respells_afresh(corpus: Corpus, reader: FeatureReader, config: RunConfig) -> bool:
    """Whether only the forms change with the spelling, so that each epoch can respell anew.

    Otherwise a fixed sample is copied, with features and labels of its own.
    """
    labels_change = any(target.task.labels_follow_spelling for target in corpus.targets)
    return not (reader.has_features or config.features.lexicon or labels_change)


def augmented_examples(
    corpus: Corpus, reader: FeatureReader, config: TrainingConfig, copied: Respellings
) -> list[Example]:
    generator = random.Random(config.seed)

    def sample(share: float) -> list[Sentence]:
        count = int(share * len(corpus.train))
        # A transformer reads each with its neighbours, which come in the same spelling.
        block = 8 if reader.reads_context else 1
        starts = generator.sample(range(0, len(corpus.train), block), count // block)
        return [sentence for start in starts for sentence in corpus.train[start : start + block]]

    examples = [
        example
        for respell, share in copied.items()
        for example in read_examples(corpus, sample(share), reader, respell)
    ]
    # A tag per word has no meaning for part of a word, nor for a word from elsewhere.
    if all(target.task.has_spans for target in corpus.targets):
        for view in VIEWS:
            recut = sample(config.recut_share / len(VIEWS))
            view = view._replace(case=corpus.view.case)
            examples += read_examples(corpus, recut, reader, view=view)
    if config.swapped_share and len(corpus.targets) == 1 and corpus.task.has_swappable_spans:
        if reader.reads_input:
            raise corpus.train[0].error(
                "swapped_share cannot make up the features of a new sentence"
            )
        examples += _with_swapped_names(corpus, sample(config.swapped_share), reader, generator)
    return examples


def without_accents(form: str) -> str:
    letters = unicodedata.normalize("NFD", form)
    return "".join(x for x in letters if not unicodedata.combining(x)) or form


@lru_cache(100_000)
def respelled(form: str) -> str:
    """`acção` for `ação` and the reverse, and likewise `António` and `Antônio`."""
    for pattern, replacement in RESPELLINGS if ANY_RESPELLING.search(form) else ():
        changed = re.sub(pattern, replacement, form, flags=re.IGNORECASE)
        if changed != form:
            return changed.upper() if form.isupper() else changed
    return form


def _with_swapped_names(
    corpus: Corpus, sentences: list[Sentence], reader: FeatureReader, generator: random.Random
) -> Iterator[Example]:
    """Each span gives way to any other of its class, so that its context has to tell."""
    target = corpus.targets[0]

    def units_and_spans(sentence: Sentence) -> tuple[list[str], list[Span]]:
        units = corpus.view.apply(sentence)
        return units.forms, units.spans_from_words(corpus.gold(sentence, target))

    distinct: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for forms, spans in map(units_and_spans, corpus.train):
        for span in spans:
            distinct[span.label].add(tuple(forms[span.start : span.end]))
    names = {label: sorted(found) for label, found in distinct.items()}
    swapped, golds = [], []
    for sentence, (forms, spans) in zip(sentences, map(units_and_spans, sentences), strict=True):
        words: list[str] = []
        new_spans, done = [], 0
        for span in spans:
            words += forms[done : span.start]
            name = generator.choice(names[span.label])
            new_spans.append(Span.over(span.label, len(words), len(words) + len(name)))
            words, done = [*words, *name], span.end
        if spans:
            swapped.append(Sentence(WORDS, [], [[word] for word in words + forms[done:]]))
            golds.append((sentence, new_spans))
    inputs = reader.read(Table(swapped), View().apply(*swapped)).by_sentence()
    for given, (sentence, spans) in zip(inputs, golds, strict=True):
        labels = target.task.to_labels(spans, given.units)
        yield Example(sentence, given, {"FORM": given.units.forms, target.task.field: labels})
