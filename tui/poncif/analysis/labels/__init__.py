"""Reads the label that a classifier's answer states."""
