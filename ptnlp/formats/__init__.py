"""Recognising, reading and writing annotated files."""
