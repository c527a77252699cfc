"""From annotated files to batches."""
