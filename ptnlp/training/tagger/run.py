"""One run of `ptnlp-train`, from the request to the saved model."""

import math
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import torch
from msgspec import to_builtins

from ptnlp.backends.torch_backend import TorchBackend, find_device, has_fast_bfloat16
from ptnlp.files.model_file import Part, save_part
from ptnlp.network.tagger import TaggerNetwork
from ptnlp.tagging.model import Model
from ptnlp.tagging.tagger import Tagger, feature_reader
from ptnlp.tasks.membership import MEMBERSHIP_FIELD
from ptnlp.training.config import RunConfig
from ptnlp.training.data.corpus import Corpus
from ptnlp.training.data.dataset import Dataset
from ptnlp.training.data.targets import membership_target
from ptnlp.training.export.onnx_export import export
from ptnlp.training.finetune.settings import first_phase_of
from ptnlp.training.finetune.transformer import fetch_pretrained
from ptnlp.training.finetune.weights import inherit_weights
from ptnlp.training.loop.checkpoint import Checkpoint
from ptnlp.training.loop.trainer import Trainer
from ptnlp.training.output import check_output, checkpoint_path
from ptnlp.training.tagger.assembly import assemble
from ptnlp.training.tagger.evaluation import HeldOut, Score, class_tables, summarise
from ptnlp.training.tagger.inputs import choose_features, choose_form_lexicon, choose_vectors
from ptnlp.training.tagger.objective import TaggerObjective
from ptnlp.training.tagger.request import Request

# The LM's vectors of a larger corpus are not kept, but computed for each batch. That also lets
# its sentences be respelled afresh.
MOST_KEPT_LM_VALUES = 2 * 10**9


class Fitted(NamedTuple):
    part: Part
    epoch: int
    # On dev and on test.
    scores: dict[str, list[Score]]


def train(request: Request, config: RunConfig, corpora: list[Corpus], parent: Part | None) -> str:
    """Returns the tables of dev scores by class."""
    first_phase, first_output = None, request.output.with_name(f"{request.output.name}.phase1")
    if config.two_phase == "separate":
        check_output(first_output, request.resume)
        request.note("first phase: whether a word is in a span")
        corpus = replace(corpora[0], targets=[membership_target(corpora[0].targets[0])])
        start = first_phase_of(parent) if parent else None
        first_request = replace(request, output=first_output)
        first_phase = _fit(first_request, config, [corpus], start, None).part
    part, epoch, scores = _fit(request, config, corpora, parent, first_phase)
    # Names without their folders, which are nobody's business when a model is passed on.
    files = [Path(path).name for corpus in corpora for path in corpus.config.train]
    card = config.card.filled(", ".join(files))
    card |= {f"{name} score": summarise(of_set) for name, of_set in scores.items() if of_set}
    teachers = [Path(name).name for name in config.teacher.model] if config.teacher else []
    taught = f", taught by {' and '.join(teachers)}" if config.teacher else ""
    card["trained"] = f"{request.provenance()}{taught}, {epoch} epochs"
    part = part.with_header(card=card, training=to_builtins(config.training))
    save_part(part, request.output, self_contained=not config.card.bundled)
    for output in (request.output, first_output):
        checkpoint_path(output).unlink(missing_ok=True)
    request.note(f"saved epoch {epoch} as {request.output}")
    return class_tables(scores["dev"])


def _fit(
    request: Request,
    config: RunConfig,
    corpora: list[Corpus],
    parent_part: Part | None,
    first_phase: Part | None,
) -> Fitted:
    device = find_device(request.device)
    parent = Model.from_part(parent_part) if parent_part else None
    vectors, form_lexicon = choose_vectors(request, config, parent), choose_form_lexicon(config)
    features = choose_features(request, config, corpora, parent)
    if first_phase:
        features = replace(features, fields=[MEMBERSHIP_FIELD], source=first_phase)
    pretrained: dict[str, torch.Tensor] = {}
    if config.transformer and not features.subwords:
        subwords, pretrained = fetch_pretrained(config.transformer)
        features = replace(features, subwords=subwords)
    # A parent's lexicon is only the start of this model's, and must not mark the examples.
    unmarked, view = replace(features, lexicon=None), corpora[0].view
    n_words = sum(len(sentence.words) for corpus in corpora for sentence in corpus.train)
    if n_words * math.prod(features.charlm_shape) > MOST_KEPT_LM_VALUES:
        unmarked = replace(unmarked, charlm=None)
    reader = feature_reader(unmarked, view, request.device)
    full_model, per_corpus = assemble(config, corpora, vectors, features, reader, parent)
    reader = feature_reader(full_model.features, view, request.device)
    dataset = Dataset(full_model, per_corpus, config.training, reader.lm)
    del per_corpus

    n_kept = len({t.task.field for corpus in corpora for t in corpus.targets if t.is_kept})
    model = replace(full_model, tasks=full_model.tasks[:n_kept], form_lexicon=form_lexicon)
    dev_sets = [HeldOut(corpus, corpus.dev, reader) for corpus in corpora if corpus.dev]
    test_sets = [HeldOut(corpus, corpus.test, reader) for corpus in corpora if corpus.test]

    def evaluate(network: TaggerNetwork) -> list[Score]:
        # On a CPU, a transformer takes four times as long in float32.
        is_half = bool(config.transformer) and has_fast_bfloat16(device)
        return _score(dev_sets, Tagger(model, TorchBackend(network, device, is_half), reader))

    torch.manual_seed(config.training.seed)
    network = full_model.build_network(True, len(dataset.unconventional))
    if config.training.xavier:
        for weight in (x for x in network.parameters() if x.dim() > 1 and x.requires_grad):
            torch.nn.init.xavier_uniform_(weight)
    if pretrained:
        network.get_submodule("transformer.model").load_state_dict(pretrained)
        del pretrained
    if parent_part:
        inherit_weights(network, full_model, parent_part)
    dev = [sentence.rows for corpus in corpora for sentence in corpus.dev]
    teaching = config.teacher and (config.teacher.temperature, config.teacher.soft_weight)
    start = parent_part and parent_part.digest
    identity = (model.network, [x.view for x in corpora], config.training, teaching, dev, start)
    checkpoint = Checkpoint(request.output, (identity, dataset.digest()))
    objective = TaggerObjective(dataset, full_model.tasks, config, device, evaluate)
    trainer = Trainer(network.to(device), objective, config.training, checkpoint, request.note)
    part = export(model, trainer.run(), is_compact=config.card.bundled)

    # The card's scores are those of the model as it is saved, run as ptnlp-tag runs it.
    tagger = Tagger.load(part, request.device if config.transformer else "cpu")
    scores = {"dev": _score(dev_sets, tagger), "test": _score(test_sets, tagger)}
    fitted = (held_out.temperature(tagger) for held_out in dev_sets)
    temperature = config.confidence_temperature or next(filter(None, fitted), 1.0)
    return Fitted(part.with_header(temperature=temperature), trainer.progress.best_epoch, scores)


def _score(sets: list[HeldOut], tagger: Tagger) -> list[Score]:
    return [score for held_out in sets for score in held_out.score(tagger)]
