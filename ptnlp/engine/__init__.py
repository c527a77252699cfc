"""Windows of input through workers, with results in order."""
