"""Encoders: from a vector per word to one that knows its sentence."""
