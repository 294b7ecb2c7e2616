"""Candidates' recordings, made anonymous for raters."""

import os
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from accentor.batch import count_jobs
from accentor.cores import Lanes, each_in_parallel
from accentor.corpus import Entry
from accentor.errors import FileError, StudyError
from accentor.files import digest
from accentor.listen.listener import Listener
from accentor.models import ModelStore
from accentor.options import Device, Timing
from accentor.progress import Progress, silent, stage
from accentor.script import Script
from accentor.speak import piper
from accentor.speak.anonymous import AnonymousSpeaker
from accentor.study.clips import new_code, write_clip
from accentor.study.config import Config
from accentor.study.names import NameFinder, is_blank
from accentor.study.records import Item, Status
from accentor.study.review import correct
from accentor.study.store import Store

CONDITION = "anonymous"
TONE_HERTZ, TONE_LEVEL = 330, 0.04


class Masker:
    """Says an exam's scripts for its raters."""

    def __init__(self, store: Store, models: ModelStore, lanes: Lanes | None = None) -> None:
        self._store, self._models, self._lanes = store, models, lanes or Lanes()
        self._releasing = threading.Lock()

    @cached_property
    def _speaker(self) -> AnonymousSpeaker:
        return AnonymousSpeaker(self._store.design.accent, Timing.KEEP, self._models, self._lanes)

    def say(self, script: Script, progress: Progress = silent) -> str:
        """The new clip's name. A blanked word becomes a soft tone: silence would be a pause."""
        spoken = tuple(word for word in script.words if not is_blank(word))
        samples = self._speaker.speak(replace(script, words=spoken), progress)
        for word in filter(is_blank, script.words):
            gap = samples[round(word.start * piper.RATE) : round(word.end * piper.RATE)]
            tone = np.sin(2 * np.pi * TONE_HERTZ / piper.RATE * np.arange(len(gap)))
            gap += TONE_LEVEL * np.minimum(8 * np.hanning(len(gap)), 1) * tone
        return write_clip(self._store.clips, samples, piper.RATE)

    def add_names(self, names: Sequence[str]) -> None:
        """Blank new names in the recordings that the study has already."""
        store = self._store
        if not (new := set(names) - set(store.names)):
            return
        finder = NameFinder(new)
        for candidate in (*store.candidates(Status.HELD), *store.candidates(Status.OPEN)):
            script, item = finder.blank_names(candidate.script), store.item(candidate.code)
            if script.words != candidate.script.words:
                clips = (self.say(script),) if item.clips else ()
                with store.changing():
                    store.put_item(replace(item, clips=clips))
                    store.put_script(item.code, script, candidate.original)
                for clip in item.clips:
                    (store.clips / clip).unlink(missing_ok=True)
        store.set_names({*store.names, *new})

    def release(self, code: str, corrections: Mapping[int, str]) -> None:
        """Open a held recording to raters. `corrections` holds new texts by snippet number."""
        store = self._store
        with self._releasing:
            if not (found := store.candidates(Status.HELD, code)):
                raise StudyError(code, "it is not held; perhaps it is released already")
            script = correct(found[0].script, corrections, NameFinder(store.names))
            clips = (self.say(script),)
            with store.changing():
                note = "corrected" if script.words != found[0].script.words else "reviewed"
                store.put_item(
                    replace(store.item(code), clips=clips, status=Status.OPEN, note=note)
                )
                store.put_script(code, script, "")
            (store.clips / found[0].original).unlink(missing_ok=True)


def add_candidates(
    store: Store,
    config: Config,
    entries: Sequence[Entry],
    names: Sequence[str],
    models: ModelStore,
    progress: Progress,
) -> list[FileError]:
    Masker(store, models).add_names(names)
    known = {item.recording: item for item in store.items() if item.expected is None}
    waiting, failures = [], list[FileError]()
    for entry in entries:
        item = known.get(_name(entry, config))
        if item is None or item.status is Status.FAILED:
            waiting.append(entry)
        elif item.fingerprint != digest(entry.path):
            failures.append(StudyError(entry.path, "the study has another recording of this name"))
    if not waiting:
        return failures
    lanes = Lanes(count_jobs([entry.path for entry in waiting]))
    listener = Listener(config.recognizer, models, Device.AUTO, lanes)
    masker, finder = Masker(store, models, lanes), NameFinder(store.names)

    def add(entry: Entry, advance: Progress) -> FileError | None:
        name = _name(entry, config)
        code = known[name].code if name in known else new_code()
        item = Item(code, (), name, entry.speaker, entry.accent, CONDITION)
        item = replace(item, fingerprint=digest(entry.path))
        try:
            recording = entry.read(config.channel)
            heard = listener.listen(recording, progress=stage(advance, 0, 0.8))
        except FileError as error:
            store.put_item(replace(item, status=Status.FAILED, note=error.cause))
            return error.detached()
        uncertain = sum(word.uncertain for word in heard.words)
        item = replace(item, words=len(heard.words), uncertain_words=uncertain)
        script, original = finder.blank_names(heard), ""
        if script.needs_review:
            item, original = (
                replace(item, status=Status.HELD),
                write_clip(store.clips, recording.samples),
            )
        else:
            item = replace(item, clips=(masker.say(script, stage(advance, 0.8, 1)),))
        with store.changing():
            store.put_item(item)
            store.put_script(code, script, original)
        return None

    return [*failures, *filter(None, each_in_parallel(add, waiting, progress, lanes.jobs))]


def _name(entry: Entry, config: Config) -> str:
    """From the folder or manifest that was named, so that it stays the same as others are added."""
    base = config.recordings if config.recordings.is_dir() else config.recordings.parent
    return Path(os.path.relpath(entry.place, base)).as_posix()
