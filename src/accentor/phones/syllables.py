"""First-language text as English phones, through a map of its syllables."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from accentor.errors import ManifestError
from accentor.options import Language
from accentor.phones.inventory import SILENCE, Spelled, numbered
from accentor.tables import read_table

MAPS = Path(__file__).with_name("maps")
_TONE_MARKS = re.compile("[\u0300\u0301\u0304\u0306\u030c]")
_LETTERS = "a-z\u00df-\u02af\u0300-\u036f"


class SyllableMap:
    """A sound is a whole syllable, an initial such as `b-`, or a final such as `-ang`."""

    def __init__(self, language: Language, path: Path | None = None) -> None:
        self._language, self._sounds = language, dict[str, tuple[int, ...]]()
        self._path = path = path or MAPS / f"{language}.tsv"
        for line, row in read_table(path, "sound", ["phones"]):
            sound = self._plain(row["sound"])
            if "phones" not in row:
                raise ManifestError(path, f"line {line} has nothing in a column named 'phones'")
            try:
                phones = numbered(row["phones"])
            except KeyError as error:
                raise ManifestError(path, f"line {line}: {error} is no CMU phone") from None
            if SILENCE in phones or not phones:
                raise ManifestError(path, f"line {line}: {sound} needs phones other than silence")
            if self._sounds.setdefault(sound, phones) != phones:
                raise ManifestError(path, f"line {line}: {sound} is listed twice, differently")

    def spell(self, text: str) -> list[Spelled]:
        """A ValueError names a syllable that the map lacks."""
        return [Spelled(syllable, (self._phones(syllable),)) for syllable in self._syllables(text)]

    def _phones(self, syllable: str) -> tuple[int, ...]:
        sounds = self._sounds
        if whole := sounds.get(syllable) or sounds.get(f"-{syllable}"):
            return whole
        for length in reversed(range(1, len(syllable))):
            initial, final = f"{syllable[:length]}-", f"-{syllable[length:]}"
            if initial in sounds and final in sounds:
                return sounds[initial] + sounds[final]
        raise ValueError(f"the syllable '{syllable}' is not in {self._path.name}")

    def _syllables(self, text: str) -> Iterator[str]:
        # A digit is a tone only right after a syllable. A number would have to be read out.
        pattern = rf"([{_LETTERS}:]+)[0-6]?|((?:(?![{_LETTERS}])[^\W\d_])+)|(\d+)"
        for letters, characters, number in re.findall(pattern, self._plain(text)):
            if number:
                raise ValueError(f"write {number} as it is said")
            yield from self._romanise(characters) if characters else [letters.strip(":")]

    def _romanise(self, characters: str) -> list[str]:
        """Both libraries are slow to import."""
        if self._language is Language.MANDARIN:
            from pypinyin import lazy_pinyin

            return list(lazy_pinyin(characters))
        from ToJyutping import get_jyutping_list

        said = " ".join(sound or character for character, sound in get_jyutping_list(characters))
        return re.sub(r"\d", "", said).split()

    def _plain(self, text: str) -> str:
        text = _TONE_MARKS.sub("", unicodedata.normalize("NFKD", text.lower()))
        if self._language is Language.MANDARIN:
            text = re.sub("u\u0308|u:(?!\\s)|(?<=[ln])uu", "v", text)
        return unicodedata.normalize("NFC", text).replace(":", " ")
