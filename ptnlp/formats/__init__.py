"""Recognising, reading and writing each format. Start at reader.py and writer.py."""
