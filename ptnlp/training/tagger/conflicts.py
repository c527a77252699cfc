"""Settings that are each valid, but do not go together."""

from ptnlp.files.errors import UserError
from ptnlp.files.extras import require_extra
from ptnlp.tasks.registry import TASKS
from ptnlp.training.config import RunConfig
from ptnlp.training.data.corpus import Corpus


def check_settings(config: RunConfig, corpora: list[Corpus]) -> None:
    task, option = corpora[0].task, corpora[0].option
    encoder, affixes, features = config.encoder, config.embeddings.affixes, config.features
    is_recurrent = encoder.kind in ("bilstm", "bigru")
    names = [x.name for x in TASKS if x.head_settings in ("", x.name)]
    written = {t.task.field for x in corpora if not x.config.own_conventions for t in x.targets}
    conflicts = {
        f"heads holds a table for each of {', '.join(names)}, and no other": (
            config.heads.keys() - names
        ),
        "charlm.late needs two recurrent layers, and another embedding for the first": (
            config.charlm
            and config.charlm.late
            and not (is_recurrent and encoder.n_layers > 1 and _has_form_embedding(config))
        ),
        "encoder.attention is for a recurrent encoder": encoder.attention and not is_recurrent,
        "encoder.state_width must be a multiple of encoder.n_heads": (
            encoder.kind == "attention" and encoder.state_width % encoder.n_heads
        ),
        "embeddings.affixes needs prefixes or suffixes, each of one letter or more": (
            affixes and min(affixes.prefixes + affixes.suffixes, default=0) < 1
        ),
        f"two_phase is for spans, and the task is {option}": (
            config.two_phase and not task.has_swappable_spans
        ),
        "with two_phase = separate there can be no features.fields, lexicon or transformer": (
            config.two_phase == "separate"
            and (features.fields or features.lexicon or config.transformer)
        ),
        "two_phase = joint does not go with training.recut_share or swapped_share": (
            config.two_phase == "joint"
            and (config.training.recut_share or config.training.swapped_share)
        ),
        "semantic roles must be the first corpus, and any corpus of another task auxiliary": any(
            x.task.own_inputs != task.own_inputs and (x.task.own_inputs or not x.config.auxiliary)
            for x in corpora
        ),
        "semantic roles need their predicates, so they take no teacher or two_phase = separate": (
            task.own_inputs and (config.teacher or config.two_phase == "separate")
        ),
        "the model writes the first corpus's conventions, so own_conventions is for the others": (
            corpora[0].config.own_conventions
        ),
        "a corpus with own_conventions takes no dev or test, and no field of its own": any(
            x.dev or x.test or {t.task.field for t in x.targets} - written
            for x in corpora
            if x.config.own_conventions
        ),
        "features.reflexives needs LEMMA in features.fields": (
            features.reflexives and "LEMMA" not in features.fields
        ),
        "features.lexicon needs a first corpus of spans or expressions": (
            features.lexicon and not task.has_spans
        ),
        "features.lexicon does not go with training.swapped_share": (
            features.lexicon and config.training.swapped_share
        ),
    }
    for corpus in corpora:
        for target in corpus.targets:
            target.task.check_head(target.task.head_config(config))
    for message, is_broken in conflicts.items():
        if is_broken:
            raise UserError(message)
    if config.transformer:
        require_extra("transformer", "a transformer")


def _has_form_embedding(config: RunConfig) -> bool:
    parts = config.embeddings
    return any((parts.characters, parts.words, parts.spelling, parts.vectors, parts.affixes))
