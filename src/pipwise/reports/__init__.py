"""The report: a rule's answers on one page to send."""
