"""What the organiser lays down for a whole contest, as a value and as a file."""
