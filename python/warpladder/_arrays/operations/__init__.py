"""The public functions, each beside its record."""
