"""The kinds of head, by the name that a model file gives them."""

from typing import Any

from ptnlp.pipeline.heads.base import Head
from ptnlp.pipeline.heads.feats import FeatsHead
from ptnlp.pipeline.heads.lemmas import LemmaHead
from ptnlp.pipeline.heads.membership import MembershipHead
from ptnlp.pipeline.heads.spans import SpanHead
from ptnlp.pipeline.heads.tags import TagHead
from ptnlp.pipeline.heads.vmwe import VmweHead

HEAD_KINDS: dict[str, type[Head[Any]]] = {
    "spans": SpanHead,
    "tags": TagHead,
    "feats": FeatsHead,
    "lemmas": LemmaHead,
    "vmwe": VmweHead,
    "membership": MembershipHead,
}
