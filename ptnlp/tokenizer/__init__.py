"""Raw Portuguese into sentences, tokens and words, by the conventions of UD Bosque."""
