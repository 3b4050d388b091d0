"""Solves a graph in which each side plays for a score of its own."""
