"""A linear-chain conditional random field (Lafferty et al. 2001). `Viterbi` decodes it."""

import torch
from torch import Tensor, nn

from ptnlp.decoding.forward_backward import Lattice


class Crf(nn.Module):
    legal: Tensor

    def __init__(self, *, legal: Tensor) -> None:
        """`legal` is [previous, next]. Its last row and column are the sentence's boundaries."""
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(legal.shape))
        self.register_buffer("legal", legal, persistent=False)

    def forward(self, scores: Tensor, labels: Tensor, lengths: Tensor) -> Tensor:
        """The negative log-likelihood of `labels` among the legal paths, summed over sentences.

        `scores` is [n_words, n_labels] and `labels` [n_words], the sentences end to end.
        """
        scores, ends = scores.double(), lengths.cumsum(0)
        previous = labels.roll(1).index_fill(0, ends - lengths, -1)
        gold = scores.gather(1, labels[:, None]).sum() + self.transitions[previous, labels].sum()
        gold = gold + self.transitions[labels[ends - 1], -1].sum()
        return (self._log_partition(scores, lengths) - gold).float()

    def _log_partition(self, scores: Tensor, lengths: Tensor) -> Tensor:
        transitions = self.transitions.masked_fill(~self.legal, -torch.inf)
        lattice = Lattice(*(x.numpy(force=True) for x in (scores, lengths, transitions)))
        # The gradient equals that of the expected score, so autograd need not trace the recursion.
        expected = (scores * scores.new_tensor(lattice.marginals())).sum()
        counts = scores.new_tensor(lattice.transition_counts())
        expected = expected + (self.transitions * counts).sum()
        return expected - expected.detach() + lattice.log_partition
