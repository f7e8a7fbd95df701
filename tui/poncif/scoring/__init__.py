"""All that judges one answer. `scorer.py` says what a scorer is, and `grader.py` lists them."""
