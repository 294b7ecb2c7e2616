"""Adapts the recogniser to an accent, from accented English or from first-language speech."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from accentor.corpus import Inputs, read_corpus
from accentor.errors import UsageError
from accentor.options import Language, parse
from accentor.phones.counts import count
from accentor.phones.first_language import as_running_speech, without_voices
from accentor.phones.inventory import PHONES, SILENCE
from accentor.phones.lexicon import spell_english
from accentor.phones.mllr import transform
from accentor.phones.model import FORMAT, PhoneModel, load_phones, save_phones
from accentor.phones.recognition import Model
from accentor.phones.syllables import SyllableMap
from accentor.phones.utterances import Utterance, load_all
from accentor.progress import Progress, silent, stage

ROUNDS = 3


@dataclass(frozen=True)
class Adaptation:
    model: PhoneModel
    tokens: int
    transforms: int
    kept: tuple[str, ...]
    """The phones that keep their native models."""


def adapt_phones(
    inputs: Inputs,
    out: Path | str,
    *,
    language: Language | str,
    phone_map: Path | str | None = None,
    model: Model = None,
    progress: Progress = silent,
) -> Adaptation:
    """Adapt `model`, or the native one, and save the result as `out`."""
    FORMAT.check_replaceable(Path(out))
    language, native = parse(Language, language), load_phones(model)
    utterances = load_speech(inputs, language, phone_map, stage(progress, 0, 0.6))
    result = adapt(native, utterances, language, stage(progress, 0.6, 1))
    save_phones(result.model, out)
    return result


def load_speech(
    inputs: Inputs, language: Language, phone_map: Path | str | None, progress: Progress
) -> list[Utterance]:
    entries = read_corpus(inputs)
    if language is Language.ENGLISH:
        if phone_map:
            raise UsageError("--map is for a first language, not for --language en")
        return load_all(entries, spell_english, progress)
    # One syllable's own mean is its vowel, so recordings with no speaker count by their folder.
    entries = [
        replace(entry, speaker=entry.speaker or str(entry.place.parent)) for entry in entries
    ]
    return load_all(
        entries, SyllableMap(language, Path(phone_map) if phone_map else None).spell, progress
    )


def adapt(
    native: PhoneModel,
    utterances: Sequence[Utterance],
    language: Language,
    progress: Progress = silent,
) -> Adaptation:
    phones = np.full(len(PHONES), language is Language.ENGLISH)
    phones[[phone for each in utterances for phone in each.phones]] = True
    if language is not Language.ENGLISH:
        utterances = as_running_speech(utterances)
    model, transforms = native, 0
    for done in range(ROUNDS):
        counts = count(model, utterances, stage(progress, done / ROUNDS, (done + 1) / ROUNDS))
        model, transforms = transform(native, counts, phones)
    if language is not Language.ENGLISH:
        model = without_voices(native, model, phones)
    kept = tuple(PHONES[phone] for phone in np.flatnonzero(~phones).tolist() if phone != SILENCE)
    return Adaptation(model, sum(len(each.words) for each in utterances), transforms, kept)
