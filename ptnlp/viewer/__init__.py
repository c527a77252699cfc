"""Showing annotated text in a terminal or a browser, for ptnlp-view."""
