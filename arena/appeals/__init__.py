"""Weigh a ruling before it is made or undone, and play stored games again."""
