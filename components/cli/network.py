import click


@click.command()
def network() -> None:
    pass
