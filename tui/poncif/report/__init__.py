"""Reports, worded once as blocks, and drawn for the terminal, Markdown and HTML."""
