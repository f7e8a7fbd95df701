"""Tune prompts by measurement."""

__version__ = "0.1.0"
