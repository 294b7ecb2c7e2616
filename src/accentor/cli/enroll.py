"""`accentor enroll`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from accentor.cli.report import progress_bar, say
from accentor.cli.shared import Channel, Inputs, Models, Processor, Recognizer
from accentor.options import DEFAULT_RECOGNIZER, Device


def enroll(
    inputs: Inputs,
    out: Annotated[Path, Option("--out", "-o", metavar="FILE", help="The voice file to write.")],
    channel: Channel = None,
    recognizer: Recognizer = DEFAULT_RECOGNIZER,
    device: Processor = Device.AUTO,
    models: Models = None,
) -> None:
    """Learn a voice from 30 seconds or more of one person's English, with their consent."""
    from accentor import api

    with progress_bar("Learning the voice") as progress:
        api.enroll(
            inputs,
            out,
            channel=channel,
            recognizer=recognizer,
            models=models,
            device=device,
            progress=progress,
        )
    say(f"Saved {out}. Use it with: accentor convert INPUT -o OUT --voice {out}")
