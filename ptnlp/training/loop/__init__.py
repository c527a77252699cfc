"""The training loop of taggers, language models and word vectors."""
