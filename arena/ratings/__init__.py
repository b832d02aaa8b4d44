"""Pure functions from results to numbers. Import only the module you need, as some load numpy."""
