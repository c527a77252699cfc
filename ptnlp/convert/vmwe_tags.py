"""Converting between PARSEME codes and the PTNLP:VMWE column of per-word tags."""

from ptnlp.convert.to_conllu import with_layout
from ptnlp.corpus.layout import CONLLU, MWE, TAG, VMWE_TAGS
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spacing import add_text
from ptnlp.corpus.spans import Span
from ptnlp.corpus.tag_schemes import OUTSIDE
from ptnlp.corpus.vmwe_codes import (
    BLANK,
    add_source_id,
    blind_positions,
    read_expressions,
    write_expressions,
)
from ptnlp.corpus.vmwe_schemes import CONT, VMWE_SCHEMES, VmweScheme
from ptnlp.files.errors import excerpt
from ptnlp.formats.columns import as_comment
from ptnlp.formats.remarks import Remarks

SCHEME_KEY = "vmwe_scheme"
DEFAULT_SCHEME = "gappy"
LAYER_SEPARATOR = ";"


def encode_sentence(sentence: Sentence, scheme: VmweScheme, lossy: bool) -> int:
    """Replace the codes with tags. Returns how many expressions were dropped."""
    if sentence.words and VMWE_TAGS in sentence.layout.columns:
        raise sentence.error(f"already has a {VMWE_TAGS} column; ptnlp-vmwe-decode undoes that")
    dropped = 0
    if sentence.words:
        tags, dropped = _tags(sentence, scheme, lossy)
        for position in blind_positions(sentence):
            if tags[position] == OUTSIDE:
                tags[position] = BLANK
        sentence.fill(MWE, tags)
        sentence.comments.append(f"# {SCHEME_KEY} = {scheme.name}")
    sentence.layout = sentence.layout.renamed(MWE, VMWE_TAGS)
    return dropped


def with_tag_column(sentence: Sentence, last: bool) -> Sentence:
    """Make CoNLL-U Plus of the plain columns or word_TAG lines that another tagger wrote.

    Taggers append their column, so unless the user named the columns it is the `last`.
    """
    layout = sentence.layout
    if layout.format not in ("columns", "wordtag"):
        return sentence
    name = layout.columns[-1] if last else VMWE_TAGS if VMWE_TAGS in layout.columns else TAG
    if name == "FORM" or name not in layout.columns:
        raise sentence.error("no column of tags; name it TAG in --columns")
    sentence.layout = layout.renamed(name, VMWE_TAGS)
    sentence.comments = list(map(as_comment, sentence.comments))
    converted = with_layout(sentence, CONLLU.with_column(VMWE_TAGS), Remarks())
    add_source_id(converted)
    add_text(converted)
    return converted


def decode_sentence(sentence: Sentence, scheme_name: str | None) -> list[str]:
    """Replace the tags with codes. Returns the tags that the scheme does not have."""
    if sentence.words and VMWE_TAGS not in sentence.layout.columns:
        message = f"no {VMWE_TAGS} column; it comes from ptnlp-vmwe-encode or from a tagger"
        raise sentence.error(message)
    is_stated = scheme_name or sentence.comment(SCHEME_KEY)
    scheme = _take_scheme(sentence, scheme_name)
    tags = sentence.values(VMWE_TAGS) if sentence.words else []
    if MWE in sentence.layout.columns and VMWE_TAGS in sentence.layout.columns:
        sentence.remove_column(VMWE_TAGS)
    sentence.layout = sentence.layout.renamed(VMWE_TAGS, MWE)
    distinct = set(tags)
    if distinct <= {BLANK}:
        if tags:
            sentence.fill(MWE, tags)
        return []
    if distinct == {OUTSIDE}:
        write_expressions(sentence, [])
        return []
    write_expressions(sentence, read_tags(tags, scheme))
    if BLANK in distinct:
        codes = sentence.values(MWE)
        sentence.fill(MWE, [BLANK if tag == BLANK else codes[i] for i, tag in enumerate(tags)])
    marked = (pair for layer in _layers(tags) for pair in layer if pair[1] != BLANK)
    foreign = [(position, tag) for position, tag in marked if not scheme.alphabet.fullmatch(tag)]
    if foreign and not is_stated:
        position, tag = foreign[0]
        message = f"{excerpt(tag)} is not a tag of {scheme.name}; name the tags' --scheme"
        raise sentence.error(message, position)
    return [tag for _, tag in foreign]


def read_tags(tags: list[str], scheme: VmweScheme) -> list[Span]:
    return [span for layer in _layers(tags) for span in scheme.decode_marked(layer)]


def write_tags(sentence: Sentence, spans: list[Span], scheme: VmweScheme) -> None:
    """Write a tagger's expressions in the form that ptnlp-vmwe-decode reads."""
    sentence.fill(VMWE_TAGS, _layered_tags(spans, len(sentence.words), scheme))
    if sentence.words and sentence.comment(SCHEME_KEY) != scheme.name:
        if sentence.take_comment(SCHEME_KEY) is None:
            add_source_id(sentence)
        sentence.comments.append(f"# {SCHEME_KEY} = {scheme.name}")


def _layers(tags: list[str]) -> list[list[tuple[int, str]]]:
    """For each layer, the positions and tags of the words that are not outside."""
    layers: list[list[tuple[int, str]]] = []
    for position, joined in enumerate(tags):
        for depth, tag in enumerate(joined.split(LAYER_SEPARATOR)):
            if depth == len(layers):
                layers.append([])
            if tag != OUTSIDE:
                layers[depth].append((position, tag))
    return layers


def _layered_tags(spans: list[Span], length: int, scheme: VmweScheme) -> list[str]:
    return list(map(_join_layers, zip(*scheme.encode_layers(spans, length), strict=True)))


def _tags(sentence: Sentence, scheme: VmweScheme, lossy: bool) -> tuple[list[str], int]:
    spans, length = read_expressions(sentence, allow_blind=True), len(sentence.words)
    if not spans:
        return [OUTSIDE] * length, 0
    for span in spans if scheme.name == "cont" else ():
        if span.label in (OUTSIDE, CONT) or not scheme.alphabet.fullmatch(span.label):
            message = f"cont cannot write the category {excerpt(span.label)}; use --scheme gappy"
            raise sentence.error(message, span.start)
    first, dropped = scheme.encode_lossy(spans, length)
    if lossy or not dropped:
        return first, dropped
    if not scheme.is_layered:
        kept = set(scheme.decode(first))
        raise sentence.error(
            f"{scheme.name} cannot hold {dropped} of these {len(spans)} expressions, which overlap;"
            " use --scheme gappy, or --lossy to drop what does not fit",
            next((span for span in spans if span not in kept), spans[0]).start,
        )
    return _layered_tags(spans, length, scheme), 0


def _join_layers(tags: tuple[str, ...]) -> str:
    """Without trailing `O` layers, a word keeps the same tag whatever else the sentence holds."""
    count = len(tags)
    while count > 1 and tags[count - 1] == OUTSIDE:
        count -= 1
    return LAYER_SEPARATOR.join(tags[:count])


def _take_scheme(sentence: Sentence, chosen: str | None) -> VmweScheme:
    """The sentence's scheme, unless one is `chosen`. Removes the comment that names it."""
    named = sentence.take_comment(SCHEME_KEY)
    if named is None and sentence.layout.has_conllu_columns:
        # A tagger added the column, so this was not cupt before.
        add_source_id(sentence)
    name = chosen or named or DEFAULT_SCHEME
    if name not in VMWE_SCHEMES:
        raise sentence.error(f"unknown {SCHEME_KEY} {excerpt(name)}; give --scheme")
    return VMWE_SCHEMES[name]
