"""Encoders: from word embeddings to contextual word vectors."""
