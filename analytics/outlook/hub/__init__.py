"""Submissions to forecast hubs that follow the hubverse’s format."""
