"""Reads what an answer's text states: its reasoning, its JSON, its labels or its value."""
