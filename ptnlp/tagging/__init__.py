"""A loaded tagger, its file and its card."""
