"""Cuts input into windows, runs them on threads or processes, and returns results in order."""
