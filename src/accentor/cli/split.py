"""`accentor split`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from accentor.cli.report import say
from accentor.cli.shared import Inputs, Seed
from accentor.options import SplitBy


def split(
    inputs: Inputs,
    out: Annotated[Path, Option("--out", "-o", metavar="DIR", help="Where both lists go.")],
    by: Annotated[
        SplitBy, Option(case_sensitive=False, help="What the two parts must not share.")
    ] = SplitBy.SENTENCE,
    test: Annotated[
        float, Option(metavar="N", help="How many to hold out, or under 1 their share.")
    ] = 0.2,
    seed: Seed = 0,
) -> None:
    """Split a corpus into train.tsv and test.tsv."""
    from accentor.corpus import read_corpus, splits

    kept, held = splits.split_corpus(read_corpus(inputs), test, by, seed)
    splits.save_split(kept, held, out)
    say(f"{out / 'train.tsv'}: {len(kept)} recordings")
    say(f"{out / 'test.tsv'}: {len(held)} recordings")
