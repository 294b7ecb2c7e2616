"""`accentor study`"""

import json
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from accentor.cli.report import complain, progress_bar, say, show_tables
from accentor.cli.shared import Channel, Host, Json, Models, Port, Report
from accentor.errors import UsageError
from accentor.options import Preset

app = typer.Typer(help="Run listening tests and blind exam rating.", no_args_is_help=True)
Folder = Annotated[Path, Argument(metavar="DIR", help="The study's folder.")]


@app.command(no_args_is_help=True)
def create(
    source: Annotated[
        Path,
        Argument(metavar="CONFIG.toml|INPUT", help="A config file or, with --preset, recordings."),
    ],
    out: Annotated[Path, Option("--out", "-o", metavar="DIR", help="The study's new folder.")],
    systems: Annotated[
        list[Path] | None, Argument(metavar="[OUT...]", help="Each system's folder of outputs.")
    ] = None,
    preset: Annotated[Preset | None, Option(case_sensitive=False, help="The kind of test.")] = None,
    natives: Annotated[
        Path | None, Option(metavar="INPUT", help="Native readings, for abx and similarity.")
    ] = None,
    control_accent: Annotated[
        str | None, Option(metavar="ACCENT", help="The accent label of the native controls.")
    ] = None,
    names: Annotated[Path | None, Option(metavar="FILE", help="Names to blank in an exam.")] = None,
    listeners: Annotated[int | None, Option(metavar="N", help="How many links to make.")] = None,
    channel: Channel = None,
    models: Models = None,
) -> None:
    """Make a study from a config file or a preset."""
    from accentor.study.config import make_config, read_config
    from accentor.study.creation import create_study
    from accentor.study.records import Status
    from accentor.study.store import Store

    options = {
        "preset": preset,
        "systems": systems or None,
        "natives": natives,
        "control_accent": control_accent,
        "names": names,
        "listeners": listeners,
        "channel": channel,
    }
    given = {name: value for name, value in options.items() if value is not None}
    if source.suffix.lower() == ".toml":
        config = read_config(source, **given)
    elif preset:
        config = make_config(recordings=source, **given)
    else:
        raise UsageError(f"give a .toml config file, or --preset {'|'.join(Preset)}")
    with progress_bar("Preparing") as progress:
        failures = create_study(config, out, models=models, progress=progress)
    for failure in failures:
        complain(failure)
    with closing(Store(out)) as store:
        statuses = [item.status for item in store.items() if item.expected is None]
    ready, held = statuses.count(Status.OPEN), statuses.count(Status.HELD)
    say(f"{ready} items ready, {held} held for review, {len(failures)} failed")
    say(f"For the links, run: accentor study serve {out}")
    if failures:
        raise typer.Exit(1)


@app.command(no_args_is_help=True)
def serve(
    folder: Folder,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    models: Models = None,
) -> None:
    """Serve a study, and print its links."""
    from accentor.models import ModelStore
    from accentor.study.store import Store
    from accentor.web import server
    from accentor.web.listener import link, listener_routes
    from accentor.web.organiser import organiser_link, organiser_routes

    with closing(Store(folder)) as store:

        def announce(address: str) -> None:
            for listener in store.listeners():
                say(f"Listener {listener.number}: {link(address, listener)}")
            say(f"Organiser (keep it secret): {organiser_link(address, store)}")

        routes = listener_routes(store), organiser_routes(store, ModelStore(models))
        server.serve(server.make_app(*routes), host, port, announce)


@app.command(no_args_is_help=True)
def export(
    folder: Folder,
    out: Annotated[
        Path | None, Option("--out", "-o", metavar="FILE.csv", help="Without it, stdout.")
    ] = None,
    by_recording: Annotated[
        bool, Option("--by-recording", help="A row for each recording, with its mean scores.")
    ] = False,
) -> None:
    """Write the answers as CSV, joined to speakers and systems."""
    from accentor.study.export import export_study
    from accentor.tables import save_csv

    content = export_study(folder, by_recording=by_recording)
    if out:
        save_csv(content, out)
    elif sys.stdout.isatty():  # a listener's comment must not drive the terminal
        for line in content.decode("utf-8-sig").splitlines():
            say(line)
    else:
        sys.stdout.buffer.write(content)


@app.command(no_args_is_help=True)
def analyze(folder: Folder, as_json: Json = False, report: Report = None) -> None:
    """Work out the statistics. The plots go to DIR/analysis.html, or to --report."""
    from accentor.study import analysis, findings

    result = analysis.analyze_study(folder)
    findings.save_analysis(result, report := report or folder / "analysis.html")
    if as_json:
        say(json.dumps(findings.as_data(result)))
    else:
        for line in [findings.SIMULATED] * result.simulated + findings.notes(result) + [""]:
            say(line)
        show_tables(findings.as_tables(result))
    say(f"Plots: {report}", sys.stderr)
