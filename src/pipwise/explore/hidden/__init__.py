"""Explores a rule that has secrets: its states, what each side can tell of them, and the rounds that they make."""
