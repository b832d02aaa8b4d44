"""What teams may upload, and the judge that gives each upload its verdict."""
