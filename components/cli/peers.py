import click


@click.command()
def peers() -> None:
    pass
