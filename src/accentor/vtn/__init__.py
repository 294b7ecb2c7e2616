"""The Voice Transformer Network: a sequence-to-sequence converter that needs no text to run."""
