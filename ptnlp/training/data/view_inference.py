"""Telling from a corpus how it writes contractions, clitics, hyphens and case."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ptnlp.corpus.sentence import Sentence
from ptnlp.tokenizer.multiword_tokens import join_contraction, possible_words
from ptnlp.tokenizer.views import INNER_HYPHEN, View

# Common in Portuguese, and rare in the languages that look most like it.
PORTUGUESE_WORDS = ("não", "uma", "um", "é", "em", "com", "ao", "os", "são", "foi", "também", "na")
WHOLE_CONTRACTIONS = ("do", "da", "dos", "das", "no", "na", "nas", "ao", "pelo", "pela")
PRONOUNS = ("se", "me", "lhe", "lhes", "lo", "la", "los", "las")
SAMPLE_SENTENCES = 20_000


def infer_view(sentences: Sequence[Sentence]) -> View:
    sample = sentences[:: len(sentences) // SAMPLE_SENTENCES + 1]
    forms = [form for sentence in sample for form in sentence.forms()]
    words = list(map(str.lower, forms))
    counts = Counter(words)
    view = View(case="lower" if _is_lower_cased(forms) else "given")
    if not _is_portuguese(counts):
        return view
    pairs = list(pairwise(words))
    n_split = sum(join_contraction(*pair) is not None for pair in pairs)
    is_split = n_split > sum(counts[word] for word in WHOLE_CONTRACTIONS)
    view = view._replace(contractions="split" if is_split else "whole")

    hyphenated = [word for word in words if INNER_HYPHEN.search(word)]
    n_whole = sum(bool(possible_words(word)) for word in hyphenated)
    n_apart = sum(first == "-" and second in PRONOUNS for first, second in pairs)
    # Where pronouns stand alone and hardly any hyphen binds one, the hyphens were dropped.
    n_alone = sum(counts[word] for word in PRONOUNS)
    if max(n_whole, n_apart) > n_alone / 10:
        view = view._replace(clitics="whole" if n_whole >= n_apart else "apart")
    else:
        view = view._replace(clitics="split" if is_split or n_alone > 100 else "whole")

    is_apart = len(hyphenated) - n_whole < (counts["-"] - n_apart) / 50 and counts["-"] > 100
    return view._replace(hyphens="apart" if is_apart else "whole")


def _is_lower_cased(forms: list[str]) -> bool:
    """Tools such as `tr` leave the accented capitals of `É` and `Índia`."""
    capitals = [letter for letter in "".join(forms) if letter.isupper()]
    is_rare = len(capitals) < 0.01 * len(forms) and not any(map(str.isascii, capitals))
    return is_rare and len(forms) >= 200


def _is_portuguese(counts: Counter[str]) -> bool:
    # Any one marker may be a common word of another language, as `na` is of Czech.
    markers = sorted(counts[word] for word in PORTUGUESE_WORDS)
    if sum(markers) >= 0.015 * counts.total() and sum(markers[:-1]) >= 0.004 * counts.total():
        return True
    # Addresses and titles have few function words.
    n_nasal = sum(count for word, count in counts.items() if word.endswith(("ão", "ões")))
    return min(n_nasal, counts["de"] + counts["do"] + counts["da"]) >= 0.005 * counts.total()
