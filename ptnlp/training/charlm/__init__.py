"""Training a character LM, and converting one of Flair's."""
