"""Plotly figures from results, with no server."""
