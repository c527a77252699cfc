"""Unix filters that tokenise Portuguese and label it."""

__version__ = "0.1.0"
