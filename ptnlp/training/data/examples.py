"""Training sentences as a model will read them, with their labels."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.table import Table
from ptnlp.engine.cores import count_threads
from ptnlp.engine.windows import cut_windows
from ptnlp.engine.workers import map_windows
from ptnlp.features.expression_lexicon import Lexicon
from ptnlp.features.model_input import ModelInput
from ptnlp.tagging.feature_reader import FeatureReader, lexicon_keys, with_lexicon
from ptnlp.tasks.base import Columns
from ptnlp.tokenizer.views import View
from ptnlp.training.config import CorpusConfig
from ptnlp.training.data.corpus import Corpus, SoftLabels

LEXICON_FOLDS = 10
LONGEST_BLOCK = 100
SENTENCES_PER_CALL = 1000

# Other ways to write a form, each with the share of sentences that are also learned that way.
Respellings = dict[Callable[[str], str], float]


class Example(NamedTuple):
    sentence: Sentence
    given: ModelInput
    # FORM, and the labels of each head that this sentence's corpus trains.
    columns: Columns
    soft: dict[str, SoftLabels] | None = None


class CorpusExamples(NamedTuple):
    """All that one corpus gives to learn from."""

    examples: list[Example]
    config: CorpusConfig
    # Those that are applied as batches are made.
    respellings: Respellings

    def form_counts(self) -> Counter[str]:
        """As an epoch is expected to have them."""
        counts = Counter(chain.from_iterable(x.columns["FORM"] for x in self.examples))
        for form, count in list(counts.items()):
            for respell, share in self.respellings.items():
                counts[respell(form)] += int(count * share)
        return counts


def read_examples(
    corpus: Corpus,
    sentences: list[Sentence],
    features: FeatureReader,
    respell: Callable[[str], str] | None = None,
    view: View | None = None,
) -> list[Example]:
    def read(window: Sequence[Sentence]) -> list[ModelInput]:
        units = (view or corpus.view).apply_to_table(table := Table(window))
        if respell:
            units.forms = list(map(respell, units.forms))
        return list(features.read(table, units).by_sentence())

    windows = cut_windows(([x] for x in sentences), lambda _: 1, SENTENCES_PER_CALL)
    inputs = [x for window in map_windows(read, windows, count_threads()) for x in window.items]
    examples = []
    for sentence, given in zip(sentences, inputs, strict=True):
        labels = {
            t.task.field: t.task.to_labels(corpus.gold(sentence, t), given.units)
            for t in corpus.targets
        }
        soft = None if view else corpus.soft.get(sentence)
        examples.append(Example(sentence, given, {"FORM": given.units.forms} | labels, soft))
    return examples


def learn_lexicon(
    corpus: Corpus, examples: list[Example], inherited: Lexicon | None
) -> tuple[Lexicon, list[Example]]:
    """The lexicon of all the examples, and each example marked by that of the other folds.

    Marked by its own expressions, every training sentence would teach the network that none is
    ever missing from the lexicon.
    """
    target = corpus.targets[0]
    annotated = [
        (lexicon_keys(given), given.units.spans_from_words(corpus.gold(sentence, target)))
        for sentence, given, *_ in examples
    ]
    # A copy goes in the fold of its original, and neighbours mostly stay together.
    block = min(len(corpus.train) // LEXICON_FOLDS**2 + 1, LONGEST_BLOCK)
    fold_of = {sentence: i // block % LEXICON_FOLDS for i, sentence in enumerate(corpus.train)}
    folds = [fold_of[example.sentence] for example in examples]
    marked, known = list(examples), inherited.entries if inherited else []
    for fold in set(folds):
        lexicon = Lexicon.learn(
            [x for x, f in zip(annotated, folds, strict=True) if f != fold], known
        )
        for index in (index for index, f in enumerate(folds) if f == fold):
            given = with_lexicon(examples[index].given, lexicon)
            marked[index] = examples[index]._replace(given=given)
    return Lexicon.learn(annotated, known), marked
