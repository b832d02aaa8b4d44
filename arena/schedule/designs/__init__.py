"""Find few tables at which every pair of bots meets. `covering` is the way in."""
