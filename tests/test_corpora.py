"""Well-known corpus layouts, sentences and splits."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sounds import silence, tone, write

from accentor import Entry, plan_batch, read_corpus, split_corpus
from accentor.corpus.sentences import Readings, plain_words
from accentor.corpus.splits import save_split
from accentor.errors import ManifestError, OutputError, UsageError
from accentor.tables import format_table, read_table


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    return folder


def labels(inputs):
    return [(e.path.name, e.text, e.speaker, e.accent, e.sex) for e in read_corpus(inputs)]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {
                "cmu_us_slt_arctic/wav/arctic_a0001.wav": "",
                "cmu_us_slt_arctic/etc/txt.done.data": '( arctic_a0001 "Say \\"no\\"." )\n',
            },
            ("arctic_a0001.wav", 'Say "no".', "slt", "us", "f"),
        ),
        (
            {"HKK/wav/arctic_a0001.wav": "", "HKK/transcript/arctic_a0001.txt": "Say no\n"},
            ("arctic_a0001.wav", "Say no", "HKK", "korean", "m"),
        ),
        (
            {
                "dev-clean/84/12/84-12-0000.flac": "",
                "dev-clean/84/12/84-12.trans.txt": "84-12-0000 SAY NO\n",
                "SPEAKERS.TXT": ";ID |SEX\n84   | F | dev-clean | 8.02 | Someone\n",
            },
            ("84-12-0000.flac", "SAY NO", "84", "", "f"),
        ),
        ({"Talk.mp3": "", "talk.TXT": "\ufeffSay\r\nno"}, ("Talk.mp3", "Say no", "", "", "")),
        (
            {
                "wav.scp": "u1 flac -c -d -s a.flac |\n",
                "a.flac": "",
                "text": "u1 say no\n",
                "utt2spk": "u1 ann\n",
                "spk2gender": "ann f\n",
            },
            ("a.flac", "say no", "ann", "", "f"),
        ),
    ],
)
def test_a_layout_gives_its_texts_and_speakers(tmp_path, files, expected):
    assert labels(lay_out(tmp_path, files)) == [expected]


def test_kaldi_segments_are_separate_recordings(tmp_path):
    write(tmp_path / "long.wav", [*silence(1), *tone(2)])
    lay_out(tmp_path / "data", {"wav.scp": "r long.wav", "segments": "a r 0 1\nb r 1.5 -1"})
    first, second = (entry.read() for entry in read_corpus(tmp_path / "data"))
    assert (first.duration, first.samples.any(), second.duration) == (1, False, 1.5)
    assert [j.destination.name for j in plan_batch([tmp_path / "data"], "out").jobs] == [
        "a.wav",
        "b.wav",
    ]
    entries = read_corpus(tmp_path / "data")
    save_split(entries[:1], entries[1:], tmp_path / "lists")
    assert read_corpus(tmp_path / "lists/test.tsv")[0].read().duration == 1.5


def test_a_command_in_a_kaldi_index_is_never_run(tmp_path):
    lay_out(tmp_path, {"wav.scp": f"u1 touch {tmp_path}/ran |"})
    with pytest.raises(ManifestError, match="commands are never run"):
        read_corpus(tmp_path)
    assert not (tmp_path / "ran").exists()


def test_excels_unicode_text_and_loose_labels(tmp_path):
    text = "Path\tSpeaker\tSEX\r\na.wav\tAnn\tFemale\r\nb.wav\tann \tF\r\n"
    (tmp_path / "m.txt").write_bytes(text.encode("utf-16"))
    assert [row[2:] for row in labels(tmp_path / "m.txt")] == [("Ann", "", "f")] * 2


@given(st.lists(st.text("ab=+-@'\", ;", min_size=1).map(str.strip).filter(bool), min_size=1))
def test_a_written_table_reads_back_and_holds_no_formula(tmp_path_factory, cells):
    path = tmp_path_factory.mktemp("table") / "t.csv"
    path.write_text(format_table([("n", "key"), *enumerate(cells)]))
    assert [row["key"] for _, row in read_table(path, "key")] == cells
    assert not any(cell[0] in "=+-@" for _, cell in csv.reader(path.read_text().splitlines()))


def test_readings_are_found_by_words_or_else_by_name(tmp_path):
    assert plain_words("It's 42, in 1984 - café!") == "its forty two in nineteen eighty four cafe"
    by_words, by_name = Entry(tmp_path / "x.wav", "Go, now!"), Entry(tmp_path / "y.wav")
    readings = Readings([by_words, by_name])
    assert readings.of(Entry(tmp_path / "y.flac", "go now")) == [by_words]
    assert readings.of(Entry(tmp_path / "y.flac", "stop")) == [by_name]
    assert readings.of(Entry(tmp_path / "x.flac", "stop")) == []


@given(st.integers(0, 99), st.sampled_from(["sentence", "speaker"]), st.randoms())
def test_a_split_shares_nothing_and_ignores_order(tmp_path_factory, seed, by, random):
    folder = tmp_path_factory.getbasetemp()
    entries = [Entry(folder / s / f"{t}.wav", t, s) for s in "abcde" for t in "vwxyz"]
    train, test = split_corpus(entries, 2, by, seed)
    keys = [{e.speaker if by == "speaker" else e.text for e in part} for part in (train, test)]
    assert (len(train), len(test), keys[0] & keys[1]) == (15, 10, set())
    random.shuffle(entries)
    assert set(split_corpus(entries, 0.4, by, seed)[1]) == set(test)


def test_a_split_that_cannot_be_made_or_kept_is_refused(tmp_path):
    entries = [Entry(tmp_path / f"{name}.wav") for name in "abc"]
    with pytest.raises(UsageError, match="no speaker"):
        split_corpus(entries, by="speaker")
    with pytest.raises(UsageError, match="cannot hold out 3 of 3"):
        split_corpus(entries, 3)
    (tmp_path / "test.tsv").write_text("mine")
    with pytest.raises(OutputError, match="another list"):
        save_split(*split_corpus(entries), tmp_path)
    assert not (tmp_path / "train.tsv").exists()
