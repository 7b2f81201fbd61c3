"""Figures of the network."""
