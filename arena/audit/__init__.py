"""Evidence of copying and collusion, for an organiser to look into. None of it is a verdict."""
