"""Plays a rule many times at once in machine code, for the learner."""
