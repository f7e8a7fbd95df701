"""What each command does: one file a group of `ui/commands.py`, one function a command."""
