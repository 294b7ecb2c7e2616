"""Listening tests and blind exam rating: their design, their store and their statistics."""
