"""Word vectors: their files, and training them."""
