"""Tables, cards and grades for a rule with secrets, each from what one side knows."""
