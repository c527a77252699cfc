"""Annotated text to look at, in a terminal or a browser."""
