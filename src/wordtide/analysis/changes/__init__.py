"""Which words changed, how much, when, and why."""
