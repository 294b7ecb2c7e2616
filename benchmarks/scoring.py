"""What the benchmarks share: manifest rows, and which words differ from a prompt."""

from accentor import Accent, read_corpus
from accentor.listen.letters import spelling
from accentor.listen.tokens import tokenise
from accentor.listen.transcript import differences
from accentor.speak.phonemes import pronounce
from accentor.tables import read_table


def read_rows(manifest):
    """Every column of a manifest, with `path` resolved."""
    return [
        row | {"path": manifest.parent / row["path"]} for _, row in read_table(manifest, "path")
    ]


def adults(speech):
    """Those of speechocean762's who are not in its test list."""
    folder = speech / "speechocean762"
    names = {row["speaker"] for row in read_rows(folder / "manifest.tsv") if int(row["age"]) >= 18}
    names -= {entry.speaker for entry in read_corpus(folder / "dev.tsv")}
    return [entry for entry in read_corpus(folder / "manifest.tsv") if entry.speaker in names]


def misheard(prompt, words):
    """For each word, whether it differs from the prompt.

    Another spelling of the same sounds ("threw", "up town") is not a difference.
    """
    said = [_plain(word) for token in tokenise(prompt) for word in token.readings[0]]
    heard = [_plain(word) for word in words]
    wrong = [False] * len(heard)
    for first, last, part in differences(heard, said):
        if not _sound_alike(heard[first:last], said[part]):
            wrong[first:last] = [True] * (last - first)
    return wrong


def _plain(word):
    return spelling(word).replace("'", "")


def _sound_alike(first, second):
    def sounds(words):
        return (
            "".join(pronounce([word], Accent.US)[0] for word in words)
            .replace("ˈ", "")
            .replace("ˌ", "")
        )

    return "".join(first) == "".join(second) or sounds(first) == sounds(second)
