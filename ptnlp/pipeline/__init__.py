"""Sentences through models."""
