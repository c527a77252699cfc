"""Kinds of label: how each is read from a corpus, chosen from scores, and written back."""
