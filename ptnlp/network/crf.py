"""A linear-chain conditional random field (Lafferty et al. 2001). Decoding is the Viterbi's job."""

import torch
from torch import Tensor, nn


class Crf(nn.Module):
    legal: Tensor

    def __init__(self, *, legal: Tensor) -> None:
        """`legal` is [before, after], its last row and column being the edge of the sentence."""
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(legal.shape))
        self.register_buffer("legal", legal, persistent=False)

    def forward(self, scores: Tensor, labels: Tensor, lengths: Tensor) -> Tensor:
        """The negative log-likelihood of `labels` among the legal paths, summed over sentences.

        `scores` is [n_words, n_labels] and `labels` [n_words], the sentences end to end.
        """
        scores, ends = scores.double(), lengths.cumsum(0)
        starts = ends - lengths
        befores = labels.roll(1).index_fill(0, starts, -1)
        gold = scores.gather(1, labels[:, None]).sum() + self.transitions[befores, labels].sum()
        gold = gold + self.transitions[labels[ends - 1], -1].sum()
        return (self._log_partition(scores, starts, lengths) - gold).float()

    def _log_partition(self, scores: Tensor, starts: Tensor, lengths: Tensor) -> Tensor:
        # Probabilities rescaled at each step, so that a step is one small matrix product.
        weights = self.transitions.double().exp() * self.legal
        inner, opening, closing = weights[:-1, :-1].contiguous(), weights[-1, :-1], weights[:-1, -1]
        peaks = scores.detach().amax(dim=1, keepdim=True)
        steps = torch.arange(int(lengths.max()), device=scores.device)[:, None]
        emissions = (scores - peaks).exp()[starts + torch.minimum(steps, lengths - 1)]
        reached, alphas, scales = opening, [], []
        for emission in emissions.unbind():
            alpha = reached * emission
            # Any scale would do, as its logarithm is added back: so it needs no gradient.
            scales.append(alpha.detach().sum(dim=1, keepdim=True))
            alphas.append(alpha / scales[-1])
            reached = alphas[-1] @ inner
        last = torch.stack(alphas)[lengths - 1, torch.arange(len(lengths), device=scores.device)]
        log_scales = torch.stack(scales).squeeze(2).log()[steps < lengths]
        return peaks.sum() + log_scales.sum() + (last @ closing).log().sum()
