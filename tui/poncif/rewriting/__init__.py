"""All that edits a prompt's text: bans, examples and advice."""
