"""The pace of a rule: how long a play takes, and how tense it is."""
