"""Sentences, spans, tag schemes, expression codes and spacing."""
