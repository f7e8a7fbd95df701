"""Screens and dialogs that open over the main one."""
