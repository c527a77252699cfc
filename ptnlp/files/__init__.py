"""Errors, decoded streams, atomic writes, folders, settings and model files."""
