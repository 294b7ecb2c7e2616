"""The web shell. Nothing in the core imports it."""
