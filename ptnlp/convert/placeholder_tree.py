"""A flat tree for sentences that have none, as tools built for treebanks demand one."""

from collections.abc import Iterable, Iterator

from ptnlp.corpus.documents import opened_document
from ptnlp.corpus.layout import CONLLU_COLUMNS, MWE
from ptnlp.corpus.sentence import Row, Sentence
from ptnlp.corpus.spacing import NO_SPACE, add_text
from ptnlp.corpus.vmwe_codes import add_source_id
from ptnlp.formats.remarks import Remarks

UPOS, HEAD, DEPREL, MISC = map(CONLLU_COLUMNS.index, ("UPOS", "HEAD", "DEPREL", "MISC"))
MARK = "# placeholder_tree = yes"


def with_trees(sentences: Iterable[Sentence], report: Remarks) -> Iterator[Sentence]:
    """Add the trees, and what else the UD validator wants: ids, texts, UPOS and final spaces."""
    # A sentence that ends in SpaceAfter=No waits, as that must go if its document ends there.
    waiting: Sentence | None = None
    for sentence in sentences:
        if waiting:
            if opened_document(sentence) is not None:
                row = _last_token(waiting)
                row[MISC] = "|".join(i for i in row[MISC].split("|") if i != NO_SPACE) or "_"
            yield waiting
            waiting = None
        is_added = bool(sentence.words) and _add_tree(sentence, report)
        if is_added and NO_SPACE in _last_token(sentence)[MISC]:
            waiting = sentence
        else:
            yield sentence
    if waiting:
        yield waiting


def _add_tree(sentence: Sentence, report: Remarks) -> bool:
    words = sentence.words
    heads = [word[HEAD] for word in words]
    if "_" not in heads:
        return False
    if len(set(heads)) > 1:
        message = "no HEAD, though other words have one; complete the tree, or remove it"
        raise sentence.error(message, heads.index("_"))
    if sentence.has("DEPREL"):
        report.leave_out("DEPREL without HEAD")
    root = next((word for word in words if word[UPOS] != "PUNCT"), words[0])
    for word in words:
        word[HEAD], word[DEPREL] = root[0], "punct" if word[UPOS] == "PUNCT" else "dep"
        if word[UPOS] == "_":
            word[UPOS] = "X"
            report.remark("words without UPOS got X; ptnlp-tag --model pos gives real tags")
    root[HEAD], root[DEPREL] = "0", "root"
    if MWE in sentence.layout.columns:
        add_source_id(sentence)
    elif sentence.comment("sent_id") is None:
        sentence.comments.append(f"# sent_id = {report.n_sentences}")
    add_text(sentence)
    sentence.comments.append(MARK)
    return True


def _last_token(sentence: Sentence) -> Row:
    last = f"-{len(sentence.words)}"
    return next((row for row in sentence.rows if row[0].endswith(last)), sentence.words[-1])
