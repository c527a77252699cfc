"""The kinds of head, by the name that a model file gives them."""

from typing import Any

from ptnlp.tasks.base import Head
from ptnlp.tasks.expressions import VmweHead
from ptnlp.tasks.lemmas import LemmaHead
from ptnlp.tasks.membership import MembershipHead
from ptnlp.tasks.morphology import FeatsHead
from ptnlp.tasks.spans import SpanHead
from ptnlp.tasks.tags import TagHead

HEAD_KINDS: dict[str, type[Head[Any]]] = {
    "spans": SpanHead,
    "tags": TagHead,
    "feats": FeatsHead,
    "lemmas": LemmaHead,
    "vmwe": VmweHead,
    "membership": MembershipHead,
}
