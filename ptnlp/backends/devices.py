"""Where a network can run."""

# The last is a GPU in 16-bit arithmetic: faster, but a close call may fall the other way.
DEVICES = ("cpu", "cuda", "cuda-half")
