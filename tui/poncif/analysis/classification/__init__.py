"""A classifier's figures, what to try next, and the health of its test set."""
