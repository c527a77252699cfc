"""A parser's head: biaffine scores of arcs and of their relations (Dozat and Manning 2017)."""

import torch
from torch import Tensor, nn

from ptnlp.network.head import Head

RELATION_WIDTH = 32
# Arcs longer than this share one bias for their length.
MAX_DISTANCE = 16


class BiaffineHead(Head):
    """Gives each word's vectors as a dependent and as a head, which its task pairs up.

    A word's columns are: for arcs, as a dependent and as a head; for relations, likewise; and its
    score as the root. A linear layer after each activation stands for the biaffine matrix.
    """

    def __init__(self, *, input_width: int, arc_width: int, n_relations: int) -> None:
        super().__init__()
        self.widths = [arc_width, arc_width, RELATION_WIDTH, RELATION_WIDTH, 1]
        self.hidden = nn.Sequential(nn.Linear(input_width, 2 * arc_width), nn.Tanh())
        self.vectors = nn.Linear(2 * arc_width, sum(self.widths))
        self.distances = nn.Parameter(torch.zeros(2 * MAX_DISTANCE + 1))
        # The vectors for relations each get a last 1, which gives the linear terms.
        side = RELATION_WIDTH + 1
        self.relations = nn.Parameter(torch.zeros(side, n_relations * side))

    def forward(self, encoded: Tensor) -> Tensor:
        vectors: Tensor = self.vectors(self.hidden(encoded))
        return vectors

    def loss(self, scores: Tensor, gold: dict[str, Tensor], lengths: Tensor) -> Tensor:
        dependents, heads, below, above, roots = torch.split(scores.float(), self.widths, dim=1)
        offsets, steps = gold["offsets"], torch.arange(int(lengths.max()), device=scores.device)
        is_word = steps < lengths[:, None]
        # The gradient of `pad_sequence` would copy the whole batch for each sentence.
        words = ((lengths.cumsum(0) - lengths)[:, None] + steps) * is_word
        dependents, heads = (nn.functional.embedding(words, x) for x in (dependents, heads))
        positions = steps.expand_as(is_word)[is_word]
        arcs = (dependents @ heads.transpose(1, 2)).masked_fill(~is_word[:, None], -torch.inf)
        distances = (steps - positions[:, None]).clamp(-MAX_DISTANCE, MAX_DISTANCE)
        arcs = arcs[is_word] + self.distances[distances + MAX_DISTANCE]
        arcs = torch.where(distances == 0, roots, arcs)
        arc_loss = nn.functional.cross_entropy(arcs, positions + offsets, reduction="none")

        below, above = (nn.functional.pad(x, (0, 1), value=1) for x in (below, above))
        above = above[torch.arange(len(offsets), device=scores.device) + offsets]
        products = (below @ self.relations).view(len(below), -1, above.shape[1])
        relations = (products * above[:, None].to(products.dtype)).sum(dim=2).float()
        relation_loss = nn.functional.cross_entropy(relations, gold["labels"], reduction="sum")
        return arc_loss[gold["labels"] >= 0].sum() + relation_loss
