"""What Windows has in place of pipes that never block, and of process groups."""
