"""Start a confined process, meter it, and end it. docs/security.md has the threat model."""
