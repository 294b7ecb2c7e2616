"""`accentor demo`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from accentor.cli.report import quote, say
from accentor.cli.shared import Models


def demo(
    out: Annotated[Path, Option("--out", "-o", metavar="DIR", help="Where both files go.")] = Path(
        "accentor-demo"
    ),
    models: Models = None,
) -> None:
    """Make an accented sentence and convert it. Needs no file."""
    from accentor.audio import read_recording
    from accentor.builtin import BuiltinConverter
    from accentor.demo import FIRST_LANGUAGE, write_accented_sentence

    accented, converted = out / "accented-synthetic.wav", out / "converted.wav"
    write_accented_sentence(accented, models)
    conversion = BuiltinConverter(models=models).convert(read_recording(accented))
    conversion.save(converted)
    say(f"Accented (a synthesiser with {FIRST_LANGUAGE} sound substitutions): {accented}")
    say(f"Converted: {converted}")
    say(f"Heard: {quote(conversion.script)}")
