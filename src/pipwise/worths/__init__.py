"""What one step of each parameter is worth."""
