"""Solves a round with secrets, given what its exits are worth."""
