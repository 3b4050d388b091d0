"""Learns a rule with secrets, from nothing but what each side sees."""
