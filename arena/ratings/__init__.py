"""Pure functions from results to numbers. Import the module you need: only `fitted` loads numpy."""
