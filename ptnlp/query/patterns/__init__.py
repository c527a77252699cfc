"""Patterns over words, in the token queries of CQL: for ptnlp-grep and ptnlp-tag --rules."""
