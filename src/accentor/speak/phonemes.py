"""Words to the phonemes that the synthesisers know."""

import re
import threading
from collections.abc import Mapping, Sequence
from functools import cache

from piper.phonemize_espeak import EspeakPhonemizer
from rapidfuzz.distance import Levenshtein

from accentor.options import Accent
from accentor.script import bare, ending

Spelling = Mapping[Accent, Sequence[tuple[str, str]]]
"""Patterns in eSpeak's phonemes, and how a synthesiser writes them."""

_DIALECTS = {Accent.US: "en-us", Accent.GB: "en-gb-x-rp"}
# Every Piper voice, American too, was trained on eSpeak's general British symbols, and has to
# guess whether "ɑː" is "father" or "farther". So each accent's own sounds are written in those
# symbols, with every American "r" spelled out and every vowel without one made unmistakable.
PIPER: Spelling = {
    Accent.US: [
        ("æ", "a"),
        ("oʊ", "əʊ"),
        ("ᵻ", "ɪ"),
        ("[ɾʔ]", "t"),
        ("n̩", "ən"),
        ("ɚɹ?", "əɹ"),
        ("oː?", "ɔː"),
        ("[ɑɔ]ː?(?![ːɹɪ])", "ɒ"),
        ("(?<![aeɔ])ɪɹ(?![ˈˌaeiɐəɛɪ])", "iəɹ"),
        ("ɛɹ(?![ˈˌaeiɐəɛɪ])", "eəɹ"),
        ("(?<![aə])ʊɹ", "ʊəɹ"),
    ],
    Accent.GB: [("æ", "a"), ("(?<=.)ɐ$", "ə"), ("(?<=[^aeɔ])ɪ$", "i")],
}
# Kokoro has one letter for each diphthong and affricate.
_KOKORO_SHARED = [
    *{"aɪ": "I", "aʊ": "W", "eɪ": "A", "ɔɪ": "Y", "dʒ": "ʤ", "tʃ": "ʧ"}.items(),
    *{"ʔ": "t", "ˌ?n̩": "ᵊn", "ɐ(?=.)": "ə", "r": "ɹ", "x": "k", "ɬ": "l", "[ʲ̃]": ""}.items(),
    ("(?<=[pbtdkɡfvszʃɾmn])əl(?=[zd]?$)", "ᵊl"),
]
KOKORO: Spelling = {
    Accent.US: [
        *_KOKORO_SHARED,
        *{"oʊ": "O", "ɚɹ?": "əɹ", "ɜːɹ?": "ɜɹ", "ɪə": "iə", "ː": "", "o": "ɔ", "ɾ": "T"}.items(),
    ],
    Accent.GB: [
        *PIPER[Accent.GB],
        *_KOKORO_SHARED,
        *{"əʊ": "Q", "eə": "ɛː", "iə": "ɪə"}.items(),
    ],
}
_FILLER_SOUNDS = {"um": "ˈʌm", "uh": "ˈʌ", "hmm": "hˈm", "mm": "ˈm"}
_espeak_lock = threading.Lock()  # eSpeak keeps its state in globals


def pronounce(words: Sequence[str], accent: Accent, spelling: Spelling = PIPER) -> list[str]:
    """Each word's phonemes as it sounds in this sentence."""
    sounds = _in_context([_written(word) + ending(word) for word in words], _DIALECTS[accent])
    for index in reversed(range(len(words))):
        for pattern, replacement in spelling[accent]:
            sounds[index] = re.sub(pattern, replacement, sounds[index])
        part, following = bare(words[index]), "".join(map(bare, words[index + 1 : index + 2]))
        if words[index].endswith("-") and following.startswith(part):
            sounds[index] = _beginning(sounds[index + 1], len(part) / len(following))
        sounds[index] = _FILLER_SOUNDS.get(part) or sounds[index] or "ə"
    return sounds


def _in_context(written: Sequence[str], dialect: str) -> list[str]:
    # eSpeak runs some words together ("of the"), unless a no-break space is between them.
    sounds = _phonemes("\N{NO-BREAK SPACE}".join(written), dialect)
    if len(sounds) != len(written):
        sounds = ["".join(_phonemes(word, dialect)) for word in written]
    # Only ordinary spaces let it tell "a record" from "will record".
    flowing = _phonemes(" ".join(written), dialect)
    for edit in Levenshtein.opcodes(sounds, flowing):
        if edit.src_end - edit.src_start == edit.dest_end - edit.dest_start:
            for index, word in enumerate(flowing[edit.dest_start : edit.dest_end], edit.src_start):
                is_one_word = abs(len(word) - len(sounds[index])) <= 1
                if is_one_word and "ˈ" in word and "ˈ" in sounds[index]:
                    sounds[index] = word
    return sounds


def _beginning(sounds: str, share: float) -> str:
    """A broken-off word sounds like the start of the whole one: "wa-" is not "wah" in "waiting"."""
    phones = re.findall(r"[ˈˌ]?(?:[eaɔ]ɪ|[aə]ʊ|tʃ|dʒ|.ː?)", sounds)
    return "".join(phones[: max(1, round(share * len(phones)))])


def _written(word: str) -> str:
    letters = word.removesuffix(ending(word)).removesuffix("-")
    if spelled := re.fullmatch(r"([A-Z]{2,})('?s)?", letters):
        return ".".join(spelled[1]) + ("'s" if spelled[2] else "")
    return letters


def _phonemes(text: str, dialect: str) -> list[str]:
    with _espeak_lock:
        sentences = _espeak().phonemize(dialect, text)
    return re.sub(r"[.,?!;:]", " ", " ".join(map("".join, sentences))).split()


@cache
def _espeak() -> EspeakPhonemizer:
    return EspeakPhonemizer()
