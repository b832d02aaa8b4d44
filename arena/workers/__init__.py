"""Play games on this machine's cores or on a cluster. `venue` is where a command starts."""
