import click

from annotator.cli.console import warn
from annotator.cli.root import console_call, sanh


@sanh.command()
@click.option(
    "--host", default="127.0.0.1", help="Where to listen. 0.0.0.0 lets your network reach it."
)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8501, help="The port; 0 takes a free one."
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--url", help="The address that people type, such as https://NAME. It is remembered.")
def serve(host: str, port: int, no_browser: bool, url: str | None) -> None:
    """Run the app, its API and the background worker.

    Until there is an administrator, each start prints a one-time link that creates one.
    """
    from annotator.address import listen

    with listen(host, port) as listener:
        from annotator.operations.settings import check_settings, set_address

        call = console_call()
        if url is not None:
            set_address(call, {"url": url})
        workspace = call.created_workspace()
        warn(*check_settings(call))
        from annotator.server.run import run_server

        run_server(workspace, listener, host=host, open_browser=not no_browser, announce=click.echo)
