"""Pair, play and record the games of matches, tournaments and the ladder."""
