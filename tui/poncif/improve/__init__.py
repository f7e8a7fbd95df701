"""The loop that tunes a prompt by itself."""
