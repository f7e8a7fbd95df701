"""SQLite storage for versions, answers and ratings."""
