"""One game: talk to the seats, apply the engine, name the faults."""
