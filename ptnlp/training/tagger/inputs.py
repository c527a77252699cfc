"""What a model will read besides the words, fetched or found wanting before training starts."""

from dataclasses import replace

from ptnlp.charlm.model import CharLmModel
from ptnlp.corpus.fields import FILLED_BY
from ptnlp.features.form_lexicon import FormLexicon
from ptnlp.features.gazetteer import Gazetteer
from ptnlp.features.vectors import Vectors
from ptnlp.files.errors import UserError
from ptnlp.files.model_file import Part, load_of_kind
from ptnlp.network.config import FeaturesConfig
from ptnlp.tagging.model import Model, WordFeatures, load_tagger_part
from ptnlp.training.config import RunConfig
from ptnlp.training.data.corpus import Corpus
from ptnlp.training.finetune.settings import keeps_features
from ptnlp.training.tagger.request import Request
from ptnlp.training.word_vectors.vector_file import load_vectors

BUNDLED_VECTORS = "vectors"
UD_FIELDS = {"LEMMA", "UPOS", "FEATS"}


def choose_vectors(request: Request, config: RunConfig, parent: Model | None) -> Vectors | None:
    if "none" in request.vectors or not (settings := config.embeddings.vectors):
        return None
    if parent:
        return parent.forms.vectors
    if request.vectors or settings.default == "bundled":
        names = request.vectors or [BUNDLED_VECTORS]
        return load_vectors(*names, limit=request.max_vectors, note=request.note)
    if settings.default == "error":
        raise UserError(f"{request.preset} needs word vectors; name their files with --vectors")
    return None


def choose_form_lexicon(config: RunConfig) -> FormLexicon | None:
    """Never by default, nor a parent's: it imposes one treebank's conventions."""
    name = config.form_lexicon
    return FormLexicon(load_of_kind(name, "lexicon")) if name else None


def choose_features(
    request: Request, config: RunConfig, corpora: list[Corpus], parent: Model | None
) -> WordFeatures:
    """Without what is learned from the corpora: the vocabularies and the lexicon are a parent's."""
    learned = {x for corpus in corpora for t in corpus.targets for x in t.task.values([])}
    learned |= {target.task.field for corpus in corpora for target in corpus.targets}
    if names := ", ".join(sorted(learned & set(config.features.fields))):
        raise UserError(
            f"the model would read {names}, which it is to predict; see features.fields"
        )
    if parent and keeps_features(parent, corpora[0]):
        features = parent.features
    else:
        fields, source = _choose_fields(request, config.features, corpora)
        paths = config.features.gazetteers.items()
        gazetteers = {name: Gazetteer.read(path, corpora[0].view) for name, path in paths}
        features = WordFeatures(fields, source, gazetteers=gazetteers)
    if config.features.reflexives and not _predicted_fields(features.source) >= UD_FIELDS:
        raise UserError("features.reflexives needs features.source=pos, or a model like it")
    wants_context = bool(config.transformer and config.transformer.context)
    return replace(
        features,
        charlm=_choose_charlm(config, parent),
        marks_reflexives=config.features.reflexives,
        mixes_charlm=bool(config.charlm and config.charlm.mix),
        # The neighbours of an instance with inputs of its own are mostly copies of it.
        reads_context=wants_context and not corpora[0].task.own_inputs,
        subwords=parent.features.subwords if parent and config.transformer else None,
    )


def _choose_fields(
    request: Request, config: FeaturesConfig, corpora: list[Corpus]
) -> tuple[list[str], Part | None]:
    wanted, source = config.fields, config.source
    if own_inputs := corpora[0].task.own_inputs:
        wanted, source = list(dict.fromkeys([*wanted, *own_inputs])), "input"
    if not wanted:
        return [], None
    sentences = (sentence for corpus in corpora for sentence in corpus.train)
    lacking = next(((s, field) for s in sentences for field in wanted if not s.has(field)), None)
    if source == "auto" and not lacking:
        source = "input"
    elif lacking and (
        source == "input" or (source == "auto" and set(wanted) - UD_FIELDS - {"DEPREL"})
    ):
        sentence = lacking[0]
        names = ", ".join(field for field in wanted if not sentence.has(field))
        remedy = "fill or name the column (--columns), or see features.fields"
        raise sentence.error(f"{request.preset} reads {names}, which this sentence lacks; {remedy}")
    elif source == "auto" and corpora[0].view.contractions == "given":
        request.note(
            f"the corpus lacks {', '.join(wanted)} and is not Portuguese: using forms alone"
        )
        return [], None
    elif source == "auto":
        source = FILLED_BY["DEPREL" if "DEPREL" in wanted else "UPOS"]
    request.note(f"{', '.join(wanted)} come from {'the input' if source == 'input' else source}")
    if source == "input":
        return wanted, None
    part = load_tagger_part(source)
    model = Model.from_part(part)
    reads_input = model.features.fields and not model.features.source
    if reads_input or model.features.subwords or not set(wanted) <= _predicted_fields(part):
        raise UserError(
            f"cannot give {', '.join(wanted)} from forms alone, or is a transformer", source
        )
    return wanted, part


def _predicted_fields(part: Part | None) -> set[str]:
    tasks = Model.from_part(part).tasks if part else []
    return {field for task in tasks for field in task.values([])}


def _choose_charlm(config: RunConfig, parent: Model | None) -> Part | None:
    if not config.charlm:
        return None
    part = (parent and parent.features.charlm) or load_of_kind(config.charlm.model, "charlm")
    if config.charlm.mix and CharLmModel.from_part(part).layers[0] < 2:
        remedy = "train one with --set network.n_layers=2, and name it in charlm.model"
        raise UserError(f"a mix of layers needs an LM with two or more each way; {remedy}")
    return part
