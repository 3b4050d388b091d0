"""Teaches a player to play a rule that is too large to solve."""
