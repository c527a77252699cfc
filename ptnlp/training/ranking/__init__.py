"""Word vectors from raw text, by ranking true windows above corrupted ones."""
