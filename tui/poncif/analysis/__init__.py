"""Pure functions: answers in, report out."""
