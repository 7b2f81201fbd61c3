"""The briefing’s charts, drawn as SVG on the server."""
