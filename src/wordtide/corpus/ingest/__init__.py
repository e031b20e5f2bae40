"""Writing a study: what is new among the inputs, reading it, and committing it."""
