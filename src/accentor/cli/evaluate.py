"""`accentor evaluate`"""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from accentor.cli.report import complain, progress_bar, say, show_tables
from accentor.cli.shared import Json, Models, Report


def evaluate(
    manifest: Annotated[
        Path, Argument(metavar="MANIFEST", help="The sources: a manifest, a corpus or a folder.")
    ],
    outputs: Annotated[
        list[Path], Argument(metavar="OUT...", help="A folder of outputs for each system.")
    ],
    natives: Annotated[
        Path | None,
        Option(metavar="INPUT", help="Native readings of the sentences, for accent distance."),
    ] = None,
    targets: Annotated[
        Path | None,
        Option(metavar="INPUT", help="Parallel targets, for cepstral distortion and F0 error."),
    ] = None,
    like: Annotated[
        Path | None, Option(metavar="INPUT", help="The speaker whom the outputs should sound like.")
    ] = None,
    as_json: Json = False,
    report: Report = None,
    models: Models = None,
) -> None:
    """Score any system's outputs, and compare several."""
    from accentor.evaluate import evaluation, summary
    from accentor.reporting.page import check_replaceable

    if report:
        check_replaceable(report)
    with progress_bar("Measuring") as progress:
        result = evaluation.evaluate_outputs(
            manifest,
            outputs,
            natives=natives or (),
            targets=targets or (),
            like=like or (),
            models=models,
            progress=progress,
        )
    if report:  # first, since whoever reads stdout may stop early
        from accentor.evaluate.report import save_evaluation

        with progress_bar("Writing the report") as progress:
            save_evaluation(result, report, progress)
    for failure in result.failures:
        complain(failure)
    if as_json:
        for system in summary.as_data(result):
            say(json.dumps(system))
    else:
        show_tables(summary.as_tables(result))
        if not natives:
            say("For accent distance, give --natives with native readings of the same sentences.")
    if result.failures:
        raise typer.Exit(1)
