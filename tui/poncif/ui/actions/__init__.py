"""What each command does. `commands.py` names these, and they load on first use."""
