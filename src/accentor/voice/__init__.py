"""Learns a voice from recordings whose words are known."""
