"""Forecasts, wave warnings and analogues, and their track record."""
