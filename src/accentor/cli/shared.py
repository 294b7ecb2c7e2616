"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from accentor.options import Device

Inputs = Annotated[
    list[Path],
    Argument(
        metavar="INPUT...", readable=False, help="Audio or video files, folders, or manifests."
    ),
]
Channel = Annotated[
    int | None, Option(min=1, metavar="N", help="Hear only this channel: 1 is left, 2 is right.")
]
Recognizer = Annotated[
    str, Option(metavar="NAME", help="A Whisper checkpoint, by Hugging Face name or folder.")
]
Processor = Annotated[Device, Option(case_sensitive=False, help="Where the recogniser runs.")]
Models = Annotated[
    Path | None,
    Option(
        envvar="ACCENTOR_MODELS",
        metavar="DIR",
        help="Take the models from DIR/<Hugging Face name> and download nothing.",
    ),
]
ModelOut = Annotated[Path, Option("--out", "-o", metavar="FILE", help="The model file to write.")]
Seed = Annotated[int, Option(min=0, metavar="N", help="The same seed gives the same result.")]
Json = Annotated[bool, Option("--json", help="Print JSON in place of tables.")]
Report = Annotated[
    Path | None, Option(metavar="FILE.html", help="Also write one page, with plots.")
]
Host = Annotated[str, Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")]
Port = Annotated[int, Option(min=0, max=65535, metavar="N")]
