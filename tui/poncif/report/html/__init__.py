"""Draws reports as one self-contained page: no script, and nothing fetched."""
