"""Listing and counting the entities and expressions of tagged text, for ptnlp-spans."""
