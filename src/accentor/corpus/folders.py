"""Folders of recordings, with the texts and speakers that well-known layouts keep beside them."""

import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from accentor.corpus.entry import Entry
from accentor.corpus.kaldi import read_pairs
from accentor.errors import AudioError
from accentor.tables import read_text

MEDIA_SUFFIXES = frozenset(
    ".wav .flac .mp3 .m4a .m4b .aac .ogg .oga .opus .webm .weba .wma .aif .aiff .aifc "
    ".caf .amr .au .sph .mka .3gp .mp4 .m4v .mov .mkv .avi .wmv .mpg .mpeg .mts .ogv "
    ".flv".split()
)
# Each first language's two men, then its two women.
_L2_ARCTIC = {
    speaker: (language, sex)
    for language, speakers in {
        "arabic": "ABA YBAA SKA ZHAA",
        "mandarin": "BWC TXHC LXC NCC",
        "hindi": "ASI RRBI SVBI TNI",
        "korean": "HKK YKWK HJK YDCK",
        "spanish": "EBVS ERMS MBMPS NJS",
        "vietnamese": "HQTV TLV PNV THV",
    }.items()
    for speaker, sex in zip(speakers.split(), "mmff", strict=True)
}
_CMU_ARCTIC = {
    "bdl": ("us", "m"),
    "rms": ("us", "m"),
    "slt": ("us", "f"),
    "clb": ("us", "f"),
    "jmk": ("canadian", "m"),
    "awb": ("scottish", "m"),
    "ksp": ("indian", "m"),
}


def read_folder(folder: Path, skip: Path | None, *, labelled: bool) -> list[Entry]:
    skip = skip.resolve() if skip and folder.resolve() in skip.resolve().parents else None
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in MEDIA_SUFFIXES
        and not os.path.isdir(path)
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and not (skip and skip in path.resolve().parents)
    ]
    if not paths:
        raise AudioError(folder, "the folder holds no audio or video files")
    return list(map(labeller() if labelled else Entry, paths))


def labeller() -> Callable[[Path], Entry]:
    """Describes a file by what lies around it, and reads each index only once."""
    prompts, pairs, readers, notes = (
        cache(_prompts),
        cache(read_pairs),
        cache(_readers),
        cache(_notes),
    )

    def label(path: Path) -> Entry:
        folder = Path(os.path.abspath(path)).parent
        home, stem = folder.parent, path.stem
        if note := notes(folder).get(stem.casefold()):
            text = _read_note(note)
        else:
            text = prompts(home).get(stem) or None
        if found := re.fullmatch(r"cmu_\w+_(\w+)_arctic", home.name):
            return Entry(path, text, found[1], *_CMU_ARCTIC.get(found[1], ("", "")))
        if note := notes(home / "transcript").get(stem.casefold()):
            speaker = stem.upper() if stem.upper() in _L2_ARCTIC else home.name
            return Entry(path, _read_note(note), speaker, *_L2_ARCTIC.get(speaker, ("", "")))
        if text_line := pairs(folder / f"{stem.rpartition('-')[0]}.trans.txt").get(stem):
            speaker = stem.partition("-")[0]
            return Entry(path, text_line, speaker, "", readers(home.parent.parent).get(speaker, ""))
        return Entry(path, text)

    return label


def _notes(folder: Path) -> dict[str, Path]:
    return {path.stem.casefold(): path for path in folder.glob("*.[tT][xX][tT]")}


def _read_note(path: Path) -> str | None:
    return " ".join(read_text(path).split()) or None


def _prompts(speaker: Path) -> dict[str, str]:
    """CMU ARCTIC's lines: ( arctic_a0001 "The text." )"""
    path = speaker / "etc/txt.done.data"
    found = re.findall(r'\(\s*(\S+)\s+"(.*)"\s*\)', read_text(path)) if path.exists() else []
    return {name: text.replace('\\"', '"') for name, text in found}


def _readers(corpus: Path) -> dict[str, str]:
    """LibriSpeech's lines: 14 | F | train-clean-360 | ..."""
    path = corpus / "SPEAKERS.TXT"
    found = re.findall(r"^(\d+)\s*\|\s*([FM])", read_text(path), re.M) if path.exists() else []
    return {reader: sex.lower() for reader, sex in found}
