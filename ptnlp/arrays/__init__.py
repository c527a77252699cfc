"""Vocabularies, features, batching, decoding, model files and the CPU runtime."""
