"""How accuracy grows with the amount of adaptation speech."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from accentor.corpus import Inputs, read_corpus
from accentor.errors import UsageError
from accentor.options import Language, parse
from accentor.phones.adaptation import adapt, load_speech
from accentor.phones.lexicon import spell_english
from accentor.phones.model import load_phones
from accentor.phones.recognition import Model
from accentor.phones.scoring import score_utterances
from accentor.phones.utterances import Utterance, load_all
from accentor.progress import Progress, silent, stage
from accentor.reporting.page import save_page
from accentor.reporting.plots import plot_lines
from accentor.reporting.table import Table

SIZES = (250, 1250, 2500, 5000)
TITLE = "Phone accuracy, %"


@dataclass(frozen=True)
class Curve:
    accuracies: dict[str, dict[int, float]]
    """By language, and by the number of tokens: 0 is the unadapted model."""

    @property
    def table(self) -> Table:
        sizes = sorted({size for line in self.accuracies.values() for size in line})
        rows = [
            [name, *(f"{line[size]:.1f}" if size in line else "" for size in sizes)]
            for name, line in self.accuracies.items()
        ]
        return Table(TITLE, ["adaptation tokens", *map(str, sizes)], rows)

    def save(self, path: Path | str) -> None:
        """As a page with a plot."""
        plot = plot_lines(self.accuracies, "adaptation tokens (words or syllables)", TITLE)
        save_page(Path(path), "curve.html", plots=[(TITLE, plot)], tables=[self.table])


def learning_curve(
    test: Inputs,
    speech: Mapping[str, Inputs],
    *,
    phone_map: Path | str | None = None,
    model: Model = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Curve:
    """Adapt on growing samples of each language's `speech`, and score on accented English."""
    native, entries = load_phones(model), read_corpus(test)
    known = {entry.speaker or entry.place for entry in entries}
    for inputs in speech.values():
        if shared := known & {entry.speaker or entry.place for entry in read_corpus(inputs)}:
            raise UsageError(f"{shared.pop()} is in both the test and the adaptation speech")
    tested, share = load_all(entries, spell_english, silent), 1 / len(speech)
    before, lines = score_utterances(native, tested).accuracy, {}
    for done, (name, inputs) in enumerate(speech.items()):
        language = parse(Language, name)
        own = stage(progress, done * share, (done + 1) * share)
        own_map = None if language is Language.ENGLISH else phone_map
        samples = _samples(load_speech(inputs, language, own_map, stage(own, 0, 0.5)), seed)
        line = lines[str(language)] = {0: before}
        for size, sample in samples.items():
            line[size] = score_utterances(adapt(native, sample, language).model, tested).accuracy
            own(0.5 + 0.5 * size / max(samples))
    return Curve(lines)


def _samples(utterances: Sequence[Utterance], seed: int) -> dict[int, Sequence[Utterance]]:
    """Each holds the one before, and whole recordings that reach its size; the last may be all."""
    order = [
        utterances[i] for i in np.random.default_rng(seed).permutation(len(utterances)).tolist()
    ]
    totals = np.cumsum([len(each.words) for each in order])
    samples: dict[int, Sequence[Utterance]] = {}
    for size in SIZES:
        count = min(int(np.searchsorted(totals, size)) + 1, len(order))
        tokens = int(totals[count - 1])
        samples[size if size <= tokens < 1.1 * size else tokens] = order[:count]
    return samples
