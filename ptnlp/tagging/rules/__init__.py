"""Entities from names, patterns and identifiers, with no training: ptnlp-tag --rules."""
