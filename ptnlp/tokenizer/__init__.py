"""Splitting raw Portuguese into sentences, tokens and words, as UD Bosque does."""
