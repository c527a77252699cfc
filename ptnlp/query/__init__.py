"""Entities and expressions as records, and as tables of those."""
