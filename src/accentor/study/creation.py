"""Makes a study's folder."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from accentor.corpus import Entry, read_corpus
from accentor.errors import FileError, OutputError, UsageError
from accentor.files import discard_drafts, staged
from accentor.models import ModelStore
from accentor.options import Preset
from accentor.progress import Progress, silent
from accentor.study.checks import make_checks
from accentor.study.comparisons import make_items
from accentor.study.config import Config
from accentor.study.exam import add_candidates
from accentor.study.names import read_names
from accentor.study.store import DATABASE, Store, new_store


def create_study(
    config: Config,
    folder: Path | str,
    *,
    models: Path | str | None = None,
    progress: Progress = silent,
) -> list[FileError]:
    """Returns the exam recordings that could not be converted.

    An exam that is created again keeps what it has, and converts the recordings that it lacks.
    """
    folder, store_of_models = Path(folder), ModelStore.at(models)
    entries = read_corpus(config.recordings, skip=folder)
    accents = {entry.accent.casefold() for entry in entries}
    if config.control_accent and config.control_accent.casefold() not in accents:
        raise UsageError(f"no recording has the control accent {config.control_accent!r}")
    names = read_names(config.names) if config.names else []
    if not (config.preset is Preset.EXAM and (folder / DATABASE).exists()):
        _build(config, entries, folder, store_of_models, progress)
    if config.preset is not Preset.EXAM:
        return []
    with closing(Store(folder)) as store:
        if store.design != config.settled():
            raise OutputError(folder, "holds a study with other settings; choose another folder")
        return add_candidates(store, config, entries, names, store_of_models, progress)


def _build(
    config: Config, entries: Sequence[Entry], folder: Path, models: ModelStore, progress: Progress
) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise OutputError(folder, "it is not empty, and a study is never replaced")
    discard_drafts([folder.resolve()])
    with staged(folder.resolve()) as draft:
        new_store(draft, config.settled())
        with closing(Store(draft)) as store:
            is_exam = config.preset is Preset.EXAM
            items = [] if is_exam else make_items(config, entries, store.clips, progress)
            players = len(items[0].clips) if items else 1
            with store.changing():
                for item in (*items, *make_checks(store.design, players, store.clips, models)):
                    store.put_item(item)
            store.invite(config.listeners)
        if folder.exists():
            folder.rmdir()
