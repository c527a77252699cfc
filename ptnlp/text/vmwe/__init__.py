"""Verbal multiword expressions: PARSEME codes, and tag schemes that allow gaps."""
