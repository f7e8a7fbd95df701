"""Bundles: one prompt's history as a file, to merge into another store."""
