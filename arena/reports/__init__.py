"""What commands and pages show, as plain values that are also the JSON of both."""
