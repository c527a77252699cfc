"""Time one Viterbi at several batch sizes, and print JSON: each one's seconds, and a checksum.

ptnlp FILE     random scores for the sentences of a CoNLL-U file, under the transitions of `ner`
pytorch-crf    the same problem, which the former leaves in the current folder

Sentences are sorted by length, and neither making the batches nor loading a library is timed.
"""

import json
import sys
import time
from zlib import crc32

import numpy as np

PROBLEM = "viterbi.npz"
BATCH_SIZES = (32, 128, 512, 2048)


def ours(path: str):
    from ptnlp.backends.base import read_weights
    from ptnlp.decoding.kernels import LOADING_MICROSECONDS, Kernel
    from ptnlp.decoding.viterbi import Viterbi, legal_transitions
    from ptnlp.formats.reader import read_sentences
    from ptnlp.tagging.model import Model, load_tagger_part

    part = load_tagger_part("ner")
    head = Model.from_part(part).tasks[0]
    legal = legal_transitions(head.labels, head.scheme)
    viterbi = Viterbi(read_weights(part)["heads.0.crf.transitions"], legal)
    # As in a long run, which has repaid the loading of numba.
    Kernel.microseconds = LOADING_MICROSECONDS
    lengths = sorted(len(sentence.forms()) for sentence in read_sentences(path))
    np.savez(PROBLEM, lengths=lengths, transitions=viterbi.transitions)
    return viterbi.decode, lambda batch: (np.concatenate(batch), np.array(list(map(len, batch))))


def pytorch_crf():
    import torch
    from torch.nn.utils.rnn import pad_sequence
    from torchcrf import CRF

    torch.set_grad_enabled(False)
    weights = torch.from_numpy(np.load(PROBLEM)["transitions"])
    crf = CRF(len(weights) - 1)
    crf.transitions.copy_(weights[:-1, :-1])
    crf.start_transitions.copy_(weights[-1, :-1])
    crf.end_transitions.copy_(weights[:-1, -1])

    def padded(batch):
        masks = [torch.ones(len(scores), dtype=torch.bool) for scores in batch]
        return pad_sequence(list(map(torch.from_numpy, batch))), pad_sequence(masks)

    return crf.decode, padded


if __name__ == "__main__":
    decode, arguments = {"ptnlp": ours, "pytorch-crf": pytorch_crf}[sys.argv[1]](*sys.argv[2:])
    problem, generator = np.load(PROBLEM), np.random.default_rng(1)
    n_labels = len(problem["transitions"]) - 1
    scores = [generator.standard_normal((n, n_labels), np.float32) for n in problem["lengths"]]
    seconds = {}
    decode(*arguments(scores[-BATCH_SIZES[0] :]))
    for size in BATCH_SIZES:
        batches = [arguments(scores[i : i + size]) for i in range(0, len(scores), size)]
        started = time.perf_counter()
        paths = [decode(*batch) for batch in batches]
        seconds[size] = time.perf_counter() - started
    labels = np.concatenate([np.hstack(batch) for batch in paths])
    print(json.dumps({"seconds": seconds, "checksum": crc32(labels.astype(np.int64))}))
