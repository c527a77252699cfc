"""A network's inputs: vocabularies, spelling, word vectors, subwords and word lists."""
