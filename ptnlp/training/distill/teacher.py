"""Distillation's corpus: raw text with a teacher's labels, made once and kept in a folder."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from ptnlp.corpus.documents import in_contexts
from ptnlp.corpus.sentence import Sentence
from ptnlp.corpus.table import Table
from ptnlp.decoding.forward_backward import Lattice
from ptnlp.engine.windows import cut_windows
from ptnlp.files.atomic import atomic_file, write_atomically
from ptnlp.files.errors import UserError
from ptnlp.formats.raw_text import read_raw_text
from ptnlp.formats.reader import read_sentences
from ptnlp.formats.writer import SentenceWriter
from ptnlp.tagging.model import Model
from ptnlp.tagging.tagger import Tagger
from ptnlp.tasks.base import Decision
from ptnlp.tokenizer.stream import tokenize
from ptnlp.training.config import CorpusConfig, TeacherConfig
from ptnlp.training.data.corpus import Corpus, SoftLabels
from ptnlp.training.data.targets import Target
from ptnlp.training.distill.ensemble import averaged_tagger, load_members

# A kill loses at most this much of the teacher's work.
SHARD_WORDS = 20_000
N_SOFT_LABELS = 8


def labelled_corpus(
    config: TeacherConfig, gold: Corpus, folder: Path, device: str, note: Callable[[str], None]
) -> Corpus:
    """It trains the tasks of `gold`, and is seen in its view.

    The folder gets the labels of all the teacher's tasks, so that other students can share it.
    """
    parts = load_members(config.model)
    name, model = config.model[0], Model.from_part(parts[0])
    if model.features.fields and not model.features.source:
        lacking = f"reads {', '.join(model.features.fields)} from its input, which raw text lacks"
        raise UserError(f"{lacking}; train the teacher with features.source=pos", name)
    targets = [target for target in gold.targets if target.is_kept]
    tasks = [_matching_task(model, target, name) for target in targets]
    # A close call that falls the other way does a student no harm.
    teacher = cache(partial(averaged_tagger, parts, "cuda-half" if device == "cuda" else device))
    settings = CorpusConfig(config.text, share=config.share, rename=gold.config.rename)
    fields = [x._replace(column=model.tasks[n].field) for x, n in zip(targets, tasks, strict=True)]
    corpus = replace(gold, config=settings, targets=fields, train=[], dev=[], test=[], soft={})
    cuts_alike = model.view._replace(case=gold.view.case) == gold.view
    if not cuts_alike:
        note(f"{name} cuts words otherwise, so the student learns only its best labels")
    with_scores = [x for x in zip(tasks, targets, strict=True) if x[1].task.has_label_scores]
    identity = repr((*(part.digest for part in parts), config.temperature))
    folder.mkdir(parents=True, exist_ok=True)
    n_words = 0
    for sentences in _shards(config):
        text = "".join([sentence.render() for sentence in sentences])
        path = folder / f"{hashlib.sha256((identity + text).encode()).hexdigest()[:24]}.conllu"
        n_words += sum(len(sentence.words) for sentence in sentences)
        if not path.exists():
            _label(teacher(), sentences, config.temperature, path)
            note(f"the teacher has labelled {n_words:,} words, in {folder}")
        labelled = list(read_sentences(str(path)))
        corpus.train += labelled
        if cuts_alike:
            arrays = load_file(path.with_suffix(".safetensors"))
            for number, target in with_scores:
                task = model.tasks[number]
                rows = np.split(arrays[task.field], arrays["ends"][:-1])
                names = [task.renamed(label, settings.rename) for label in task.labels]
                for sentence, own in zip(labelled, rows, strict=True):
                    soft = SoftLabels(names, own[:, 0], own[:, 1].view(np.float16))
                    corpus.soft.setdefault(sentence, {})[target.task.field] = soft
    if not corpus.train:
        raise UserError("teacher.text holds no sentence")
    return corpus


def _matching_task(teacher: Model, target: Target, name: str) -> int:
    alike = [i for i, task in enumerate(teacher.tasks) if task.name == target.task.name]
    same = [i for i in alike if teacher.tasks[i].field == target.task.field]
    if not alike or (len(teacher.tasks) > 1 and not same):
        raise UserError(f"predicts no {target.task.field}, so it cannot teach that", name)
    return (same or alike)[0]


def _shards(config: TeacherConfig) -> Iterator[list[Sentence]]:
    for path in config.text:
        text = read_raw_text(path, is_plain=config.plain, way_through="set teacher.plain = true")
        sentences = tokenize(text, paragraph_per_line=config.paragraph_per_line, offsets=False)
        for window in cut_windows(in_contexts(sentences), lambda x: len(x.words), SHARD_WORDS):
            yield list(window.items)


def _label(teacher: Tagger, sentences: list[Sentence], temperature: float, path: Path) -> None:
    given = teacher.read(table := Table(sentences))
    predictions, details = teacher.predict_window(given, partial(_likeliest, temperature))
    arrays = {"ends": np.array(given.units.bounds[1:])}
    for number, task in enumerate(teacher.model.tasks):
        if task.has_label_scores:
            arrays[task.field] = details[number]
        task.write(table, task.field, predictions[number])
    write_atomically(path.with_suffix(".safetensors"), save(arrays))
    # Last, as it marks the shard as done.
    with atomic_file(path) as stream:
        writer = SentenceWriter(stream)
        for sentence in sentences:
            writer.write(sentence)


def _likeliest(temperature: float, decision: Decision) -> NDArray[np.uint16]:
    """[n_units, 2, n]: the ids of the likeliest labels, and the float16 bits of their shares."""
    scores = decision.scores / temperature
    if decision.transitions is None:
        chances = np.exp(scores - scores.max(axis=1, keepdims=True))
    else:
        chances = Lattice(scores, decision.lengths, decision.transitions / temperature).marginals()
    ids = np.argsort(-chances, axis=1)[:, :N_SOFT_LABELS]
    shares = np.take_along_axis(chances, ids, axis=1) / chances.sum(axis=1, keepdims=True)
    return np.stack([ids.astype(np.uint16), shares.astype(np.float16).view(np.uint16)], axis=1)
