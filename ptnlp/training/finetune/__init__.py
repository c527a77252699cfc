"""Starting from another model."""
