"""Tune prompts by measurement."""
