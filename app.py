"""Launcher: `python app.py` on your own machine, or `gunicorn app:server` on a host."""

import sys

if __name__ == "__main__":
    from waveatlas.components.cli.main import main

    main(["serve", *sys.argv[1:]])
else:
    from waveatlas.components.server.app import create_app

    server = create_app(serving=True).server
