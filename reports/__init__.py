"""Model objects to plots and HTML."""
