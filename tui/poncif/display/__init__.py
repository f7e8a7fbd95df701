"""Rich renderables shared by the command line and the terminal app."""
