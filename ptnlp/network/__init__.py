"""The network, in torch: arrays in, scores out."""
