"""Records of tokens and their tags, as Hugging Face's datasets hold them."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from ptnlp.corpus.labels import ClassNames
from ptnlp.corpus.layout import CONLLU, NER
from ptnlp.corpus.normalisation import composed, without_surrogates
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.spacing import NO_SPACE, add_text
from ptnlp.corpus.spans import Span
from ptnlp.corpus.tag_schemes import IOB2, decode_spans, standard_tag
from ptnlp.files.errors import excerpt
from ptnlp.formats.document import LABEL, DocumentOptions
from ptnlp.formats.json_entities import entity_key
from ptnlp.formats.json_records import JsonRecord
from ptnlp.formats.jsonl import Record
from ptnlp.formats.remarks import Remarks

# The usual keys, in order of preference.
TOKEN_KEYS = ("tokens", "words")
TAG_KEYS = ("ner_tags", "ner", "tags", "labels", "label", "entities")
NUMBER = re.compile(r"-?[0-9]{1,9}")
# What would end a cell or a line of CoNLL-U.
BREAKS = re.compile(r"[\x00-\x20\x85\u2028\u2029]+")


def holds_tokens(entry: JsonRecord, options: DocumentOptions) -> bool:
    """Whether to read the tokens. If there is a text too, the tags must be per token."""
    record = entry.record
    if not _list_key(record, TOKEN_KEYS):
        return False
    if not isinstance(record.get(entry.text_key(options)), str):
        return True
    tag_key = _list_key(record, TAG_KEYS)
    return bool(tag_key and (record[tag_key] or tag_key == TAG_KEYS[0]) and not entity_key(record))


def read_token_records(
    entries: Iterable[JsonRecord], options: DocumentOptions, report: Remarks
) -> Iterator[Sentence]:
    """A sentence for each record, with its tokens as they are."""
    first, is_labelled = None, False
    classes = ClassNames()
    for entry in entries:
        record, first = entry.record, first or entry
        token_key, tag_key = _list_key(record, TOKEN_KEYS), _list_key(record, TAG_KEYS)
        if not token_key:
            raise entry.error("no list of tokens, unlike the records before; convert it apart")
        if is_labelled and not tag_key:
            raise entry.error("no list of tags, unlike the records before")
        is_labelled |= bool(tag_key)
        for key in record:
            if key not in (token_key, tag_key, entry.id_key(options), entry.text_key(options)):
                report.leave_out(f"the key {excerpt(key)}")
        if not all(isinstance(token, str) for token in record[token_key]):
            raise entry.error(f"{excerpt(token_key)} has to be a list of strings")
        forms = list(map(_as_cell, record[token_key]))
        if not any(forms):
            report.leave_out("documents without words")
            continue
        if not all(forms):
            report.leave_out("tokens that are only white space")
        sentence = _sentence(list(filter(None, forms)), entry, options)
        if tag_key:
            spans = _spans(forms, _tags(entry, tag_key, len(forms), options, classes))
            sentence.fill(NER, IOB2.encode(spans, len(sentence.words)))
        yield sentence
    if first and not is_labelled:
        report.remark_unlabelled(first.source, first.record)


def _as_cell(text: str) -> str:
    return BREAKS.sub(" ", composed(without_surrogates(text))).strip()


def _list_key(record: Record, keys: Iterable[str]) -> str | None:
    """The first of the keys that holds a list of scalars."""
    lists = (key for key in keys if isinstance(record.get(key), list))
    return next((k for k in lists if not any(isinstance(v, list | dict) for v in record[k])), None)


def _sentence(forms: list[str], entry: JsonRecord, options: DocumentOptions) -> Sentence:
    text = entry.record.get(entry.text_key(options))
    rows = [[str(number), form, *"_" * 8] for number, form in enumerate(forms, 1)]
    # If the tokens spell the text, take their spacing from it.
    if isinstance(text, str) and "".join((text := _as_cell(text)).split()) == "".join(forms):
        end = 0
        for row in rows[:-1]:
            while text[end].isspace():
                end += 1
            end += len(row[1])
            row[-1] = "_" if text[end].isspace() else NO_SPACE
    name = "_".join(_as_cell(entry.name(options)).split())
    sentence = Sentence(CONLLU, [f"# sent_id = {name}"], rows, entry.source, entry.line)
    add_text(sentence)
    return sentence


def _tags(
    entry: JsonRecord, key: str, n_tokens: int, options: DocumentOptions, classes: ClassNames
) -> list[str]:
    if len(entry.record[key]) != n_tokens:
        raise entry.error(f"{n_tokens} tokens, but {len(entry.record[key])} under {excerpt(key)}")
    tags = []
    for value in entry.record[key]:
        typed = _tag_name(value, entry, options)
        if not (tag := standard_tag(typed)) or not LABEL.fullmatch(tag):
            raise entry.error(f"in {excerpt(key)}, {excerpt(typed)} is not a span tag like B-PER")
        tags.append(tag[:2] + classes.name(tag[2:]))
    return tags


def _spans(forms: list[str], tags: list[str]) -> list[Span]:
    """The spans, with positions that skip the empty forms."""
    before = list(accumulate(map(bool, forms), initial=0))
    spans = [Span.over(s.label, before[s.start], before[s.end]) for s in decode_spans(tags)]
    return [span for span in spans if span.positions]


def _tag_name(tag: Any, entry: JsonRecord, options: DocumentOptions) -> str:
    spelt = tag.strip() if isinstance(tag, str) else json.dumps(tag)
    if not NUMBER.fullmatch(spelt):
        return spelt
    if not (names := options.tag_names):
        raise entry.error(
            "the tags are numbers, and the file does not say what they stand for; give the "
            "dataset's names in order, as in --tag-names O,B-PER,I-PER"
        )
    if not 0 <= int(spelt) < len(names):
        raise entry.error(f"the tag {spelt} has no name: --tag-names has 0 to {len(names) - 1}")
    return names[int(spelt)]
