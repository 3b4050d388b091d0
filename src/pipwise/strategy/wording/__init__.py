"""The names and expressions of a rule in words, with a key."""
