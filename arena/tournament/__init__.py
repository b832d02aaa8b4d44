"""The loop of schedule, play and record, and the places where games run."""
