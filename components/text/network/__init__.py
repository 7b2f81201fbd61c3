"""Sentences about the network."""
