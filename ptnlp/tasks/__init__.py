"""One class for each kind of label, with all that is particular to it."""
