"""`accentor serve`"""

import secrets
import sys
import threading
import webbrowser
from typing import Annotated

from typer import Option

from accentor.cli.report import say
from accentor.cli.shared import Host, Models, Port, Processor, Recognizer
from accentor.options import DEFAULT_RECOGNIZER, Device


def serve(
    port: Port = 8000,
    host: Host = "127.0.0.1",
    token: Annotated[
        str | None,
        Option(envvar="ACCENTOR_TOKEN", help="Required of callers. Off loopback, one is made."),
    ] = None,
    recognizer: Recognizer = DEFAULT_RECOGNIZER,
    device: Processor = Device.AUTO,
    models: Models = None,
) -> None:
    """Open the practice studio, and its HTTP API."""
    from accentor.builtin import BuiltinConverter
    from accentor.practice.warm_up import warm_up
    from accentor.web import server
    from accentor.web.studio import is_loopback, make_studio

    token = token or (None if is_loopback(host) else secrets.token_urlsafe(24))
    say("Loading the models", sys.stderr)
    warm_up(converter := BuiltinConverter(recognizer=recognizer, models=models, device=device))

    def announce(address: str) -> None:
        say(f"Studio: {address}/" + (f"#{token}" if token else ""))
        if sys.stdout.isatty() and not token:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    server.serve(make_studio(converter, token), host, port, announce)
