"""A loaded character language model."""
