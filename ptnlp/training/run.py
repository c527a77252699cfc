"""One run of `ptnlp-train`, from the request to the saved model."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from ptnlp import __version__
from ptnlp.arrays.model_file import Part, load_of_kind, save_part
from ptnlp.arrays.vectors import Vectors
from ptnlp.network.tagger import TaggerNetwork
from ptnlp.pipeline.model import Model
from ptnlp.pipeline.tagger import Tagger, feature_reader
from ptnlp.pipeline.torch_runtime import TorchRuntime, build_network, find_device
from ptnlp.training.assembly import assemble, choose_features
from ptnlp.training.checkpoint import Checkpoint
from ptnlp.training.config import RunConfig
from ptnlp.training.corpus import Corpus
from ptnlp.training.dataset import Dataset
from ptnlp.training.evaluation import HeldOut, Score, class_tables, summarise
from ptnlp.training.export import export
from ptnlp.training.loop import Trainer
from ptnlp.training.objective import TaggerObjective
from ptnlp.training.request import Request
from ptnlp.training.transfer import inherit_weights
from ptnlp.training.vector_file import load_vectors

BUNDLED_VECTORS = "vectors"


def train(
    request: Request, config: RunConfig, corpora: list[Corpus], parent_part: Part | None
) -> str:
    """Returns the tables of dev scores by class."""
    device = find_device(request.device)
    parent = Model.from_part(parent_part) if parent_part else None
    vectors = _choose_vectors(request, config, parent)
    features = choose_features(config.features, corpora, parent, request.note)
    features.charlm = _choose_charlm(config, parent)
    reader = feature_reader(features, corpora[0].view, request.device)
    full_model, examples = assemble(config, corpora, vectors, features, reader, parent)
    shares = [corpus.config.share for corpus in corpora]
    dataset = Dataset(full_model, examples, shares, config.training)
    del examples

    kept = [corpus for corpus in corpora if not corpus.config.auxiliary]
    n_heads = len({target.head.field for corpus in kept for target in corpus.targets})
    model = replace(full_model, heads=full_model.heads[:n_heads])
    dev_sets = [HeldOut(corpus, corpus.dev, reader) for corpus in kept if corpus.dev]
    test_sets = [HeldOut(corpus, corpus.test, reader) for corpus in kept if corpus.test]

    def evaluate(network: TaggerNetwork) -> list[Score]:
        return _score(dev_sets, Tagger(model, TorchRuntime(network, device), reader))

    torch.manual_seed(config.training.seed)
    network = build_network(full_model, for_training=True)
    if parent_part:
        inherit_weights(network, full_model, parent_part)
    dev = [sentence.rows for corpus in kept for sentence in corpus.dev]
    identity = (model.network, config.training, shares, dev, parent_part and parent_part.digest)
    checkpoint = Checkpoint.beside(request.output, (identity, dataset.digest()))
    objective = TaggerObjective(dataset, device, evaluate)
    trainer = Trainer(network.to(device), objective, config.training, checkpoint, request.note)
    part = export(model, trainer.run())

    # The card's scores are those of the model as it is saved, run as ptnlp-tag runs it.
    tagger = Tagger.load(part)
    scores = {"dev": _score(dev_sets, tagger), "test": _score(test_sets, tagger)}
    card = _card(request, config, corpora, scores, trainer.progress.best_epoch)
    part = part.with_header(card=card, training=asdict(config.training))
    save_part(part, request.output, self_contained=not config.card.bundled)
    checkpoint.path.unlink()
    request.note(f"saved epoch {trainer.progress.best_epoch} as {request.output}")
    return class_tables(scores["dev"])


def _choose_vectors(request: Request, config: RunConfig, parent: Model | None) -> Vectors | None:
    if request.vectors == "none" or not config.embeddings.vectors:
        return None
    if parent:
        return parent.forms.vectors
    return load_vectors(request.vectors or BUNDLED_VECTORS)


def _choose_charlm(config: RunConfig, parent: Model | None) -> Part | None:
    if parent and parent.features.charlm:
        return parent.features.charlm if config.charlm else None
    return load_of_kind(config.charlm.model, "charlm") if config.charlm else None


def _score(sets: list[HeldOut], tagger: Tagger) -> list[Score]:
    return [score for held_out in sets for score in held_out.score(tagger)]


def _card(
    request: Request,
    config: RunConfig,
    corpora: list[Corpus],
    scores: dict[str, list[Score]],
    epoch: int,
) -> dict[str, Any]:
    # Names without their folders, which are nobody's business when a model is passed on.
    files = [Path(path).name for corpus in corpora for path in corpus.config.train]
    start = f", from {Path(request.init_from).name}" if request.init_from else ""
    return {
        **config.card.filled(", ".join(files)),
        **{f"{name} score": summarise(of_set) for name, of_set in scores.items() if of_set},
        "trained": f"by ptnlp {__version__}, preset {request.preset}{start}, {epoch} epochs",
    }
