"""What the user writes: the prompt file, cases, templates and flagged patterns."""
