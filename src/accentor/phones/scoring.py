"""Recognised phones against the dictionary's."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rapidfuzz.distance import Levenshtein

from accentor.cores import spread
from accentor.corpus import Inputs, read_corpus
from accentor.errors import FileError
from accentor.phones.inventory import PHONES
from accentor.phones.lexicon import spell_english
from accentor.phones.model import PhoneModel, load_phones
from accentor.phones.recognition import Model, recogniser
from accentor.phones.utterances import Utterance, load_utterances
from accentor.progress import Progress, silent, stage


@dataclass(frozen=True)
class PhoneScore:
    phones: int
    deletions: int
    insertions: int
    confusions: Counter[tuple[str, str]]
    """By the phone that was due, and the one that was heard."""
    failures: Sequence[FileError] = ()

    @property
    def substitutions(self) -> int:
        return self.confusions.total()

    @property
    def correct(self) -> float:
        """In percent."""
        return 100 * (self.phones - self.substitutions - self.deletions) / self.phones

    @property
    def accuracy(self) -> float:
        """In percent; insertions count against it too."""
        return self.correct - 100 * self.insertions / self.phones


def score_phones(inputs: Inputs, model: Model = None, *, progress: Progress = silent) -> PhoneScore:
    loaded, entries = load_phones(model), read_corpus(inputs)
    utterances, failures = load_utterances(entries, spell_english, stage(progress, 0, 0.7))
    if not utterances:
        raise failures[0]
    return replace(score_utterances(loaded, utterances, stage(progress, 0.7, 1)), failures=failures)


def score_utterances(
    model: PhoneModel, utterances: Sequence[Utterance], progress: Progress = silent
) -> PhoneScore:
    heard = spread(recogniser(model), utterances, progress)
    return compare(
        ([PHONES[phone] for phone in utterance.phones], [span.label for span in found.spoken])
        for utterance, found in zip(utterances, heard, strict=True)
    )


def compare(pairs: Iterable[tuple[Sequence[str], Sequence[str]]]) -> PhoneScore:
    """Each pair is what was due, and what was heard."""
    edits, confusions, phones = Counter[str](), Counter[tuple[str, str]](), 0
    for due, heard in pairs:
        phones += len(due)
        for edit in Levenshtein.editops(due, heard):
            edits[edit.tag] += 1
            if edit.tag == "replace":
                confusions[due[edit.src_pos], heard[edit.dest_pos]] += 1
    return PhoneScore(phones, edits["delete"], edits["insert"], confusions)
