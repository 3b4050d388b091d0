"""Versions of a rule side by side: score, outcomes, pace, and where best play changes."""
