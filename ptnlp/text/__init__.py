"""Sentences, formats, spans, tag schemes, the tokenizer and the scorers."""
