"""From annotated corpora to a model file."""
