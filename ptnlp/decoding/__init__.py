"""The best path through label scores, and the sums over all paths."""
