"""One run of `ptnlp-charlm-train`, from a folder of shards to the saved model."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from zlib import crc32

import torch
from msgspec.structs import asdict

from ptnlp.backends.base import read_weights
from ptnlp.backends.torch_backend import find_device, to_tensors
from ptnlp.charlm.model import DIRECTIONS, CharLmModel, DirectionModel
from ptnlp.features.alphabet import Alphabet
from ptnlp.files.errors import UserError
from ptnlp.files.model_file import Part, load_of_kind, save_part
from ptnlp.files.settings import parse_settings
from ptnlp.training.charlm.config import PRESET_FOLDER, LmRunConfig
from ptnlp.training.charlm.objective import CharLmObjective, describe, read_shard
from ptnlp.training.charlm.shards import DEV, SHARDS, TEST
from ptnlp.training.config import RunRequest, merged, read_preset, read_settings
from ptnlp.training.export.onnx_export import export_charlm
from ptnlp.training.ignored_settings import NO_TAGGER, refuse_ignored
from ptnlp.training.loop.checkpoint import Checkpoint
from ptnlp.training.loop.distributed import process_group
from ptnlp.training.loop.trainer import Trainer
from ptnlp.training.output import check_output, refuse_replacing

# The Penn Treebank's quotes, which HAREM's column files use.
RESPELLINGS = {"``": '"', "''": '"'}
ALPHABET_SAMPLE = 5_000_000


def train(request: RunRequest, folder: Path, minutes: float | None) -> str:
    """Returns the held-out perplexities of the saved model."""
    check_output(request.output, request.resume)
    parent = load_of_kind(request.init_from, "charlm") if request.init_from else None
    refuse_replacing(request.output, [request.init_from])
    shards = sorted(folder.glob(SHARDS))
    preset = read_preset(PRESET_FOLDER, request.preset)
    # By default, train on every shard at least once.
    preset["training"]["epochs"] = max(preset["training"]["epochs"], len(shards))
    settings = read_settings(request.config_file, request.assignments)
    config = parse_settings(LmRunConfig, merged(preset, settings))
    if parent and settings.get("network", {}).keys() - {"dropout"}:
        raise UserError("--init-from keeps the network's shape; of its settings, give only dropout")
    lacks = [NO_TAGGER, ("batches of words; see text.n_rows", "training.batch_words")]
    if parent:
        lacks.append(("a new alphabet, not --init-from", "text.n_characters"))
    refuse_ignored(settings, config.training, lacks, has_dev=True)
    paths = [folder / DEV, folder / TEST, *shards]
    if not shards or not all(path.is_file() and path.stat().st_size > 4 for path in paths):
        message = f"lacks the text of {SHARDS}, {DEV} or {TEST}; make it with ptnlp-charlm-prepare"
        raise UserError(message, str(folder))
    held_out = {"dev": read_shard(paths[0]), "test": read_shard(paths[1])}
    model = _inherited_model(parent, config) if parent else _new_model(shards, config)

    device = find_device(request.device)
    torch.manual_seed(config.training.seed)
    network = model.build_network()
    if parent:
        network.load_state_dict(to_tensors(read_weights(parent)))
    data = [path.stat().st_size for path in shards], crc32(held_out["dev"].encode())
    identity = (model.to_header(), config.text, config.training, data, parent and parent.digest)
    checkpoint = Checkpoint(request.output, identity)
    with process_group(device) as distributed, _direction_threads(device) as pool:
        note = request.note if distributed.rank == 0 else lambda _: None
        objective = CharLmObjective(model, shards, held_out["dev"], config.text, device, pool)
        trainer = Trainer(
            network.to(device), objective, config.training, checkpoint, note, distributed
        )
        best = trainer.run(minutes)
        if distributed.rank:
            return ""
        part = export_charlm(model, best)
        # Score the rounded weights that are saved, not the float32 ones.
        best.load_state_dict(to_tensors(read_weights(part), device))
        scores = {
            f"{k} score": describe(objective.perplexities(best, v)) for k, v in held_out.items()
        }

    extent = f"{trainer.progress.best_epoch / len(shards):.2f} passes"
    card = config.card.filled(folder.resolve().name) | scores
    card["trained"] = f"{request.provenance()}, {extent}"
    save_part(part.with_header(card=card), request.output)
    request.note(f"saved shard {trainer.progress.best_epoch} as {request.output}")
    if trainer.is_finished:
        checkpoint.path.unlink()
    return "\n".join(f"{name}: {score}" for name, score in scores.items())


def _direction_threads(device: torch.device) -> ThreadPoolExecutor:
    # Half of the cores for each direction is faster than all of them for each in turn.
    torch.set_num_threads(max(torch.get_num_threads() // len(DIRECTIONS), 1))
    gpu = torch.cuda.current_device() if device.type == "cuda" else None

    def prepare_thread() -> None:
        torch.set_flush_denormal(True)
        if gpu is not None:
            torch.cuda.set_device(gpu)

    return ThreadPoolExecutor(len(DIRECTIONS), initializer=prepare_thread)


def _new_model(shards: list[Path], config: LmRunConfig) -> CharLmModel:
    counts: Counter[str] = Counter()
    for shard in shards:
        counts.update(read_shard(shard)[:ALPHABET_SAMPLE])
        if counts.total() >= ALPHABET_SAMPLE:
            break
    alphabet = Alphabet([letter for letter, _ in counts.most_common(config.text.n_characters)])
    direction = DirectionModel(asdict(config.network), alphabet)
    return CharLmModel(dict.fromkeys(DIRECTIONS, direction), RESPELLINGS)


def _inherited_model(parent: Part, config: LmRunConfig) -> CharLmModel:
    model = CharLmModel.from_part(parent)
    for name, direction in model.directions.items():
        network = direction.network | {"dropout": config.network.dropout}
        model.directions[name] = replace(direction, network=network)
    return model
