"""Reports as files for other tools and people."""
