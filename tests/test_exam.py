"""Blanking names, reviewing doubtful words, and an exam from recordings to scores."""

from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sounds import silence, spoken, words_of, write

import accentor
from accentor import Script, Word
from accentor.errors import UsageError
from accentor.study.names import NameFinder, read_names
from accentor.study.records import Status
from accentor.study.review import correct, snippets
from accentor.study.store import Store

NOBODY = NameFinder([])


def script(text, **doubts):
    """A word every half second. `doubts` holds confidences by word."""
    words = [
        Word(word, index / 2, index / 2 + 0.4, word in doubts, doubts.get(word, 0.99))
        for index, word in enumerate(text.split())
    ]
    return Script(tuple(words), len(words) / 2)


@pytest.mark.parametrize(
    "content",
    [
        "José García\nLi Wei\n",
        "\ufeffGARCÍA, JOSÉ\r\n\r\nwei, li",
        "Class 4\nID;First name;Surname;Town\n17;José;García;Lugo\n;;;\n18;Wei;Li;Xian\n",
        "name\temail\nJose Garcia\tj@example.org\nLi Wei\t\n",
        "Candidate,First Name,Last Name\n1,José,García\n2,Li Wei,\n",
    ],
)
def test_names_read_the_same_however_they_were_saved(tmp_path, content):
    (tmp_path / "names.csv").write_bytes(content.encode())
    assert read_names(tmp_path / "names.csv") == ["garcia", "jose", "li", "wei"]


@pytest.mark.parametrize(
    ("said", "expected", "held"),
    [
        ("I met Maria's friend.", "I met [Maria's] friend.", False),
        ("Maria Santos spoke.", "[Maria] [Santos] spoke.", False),
        ("I will go to London.", "I will go to London.", False),
        ("Will you ask Will?", "Will you ask [Will?]", False),
        ("This is Mariah.", "This is [Mariah.]", True),
        ("My name is, um, Bob and", "My name is, um, [Bob] and", True),
        ("I am Xiao Ming.", "I am [Xiao] [Ming.]", True),
    ],
)
def test_names_are_blanked_and_near_misses_held(said, expected, held):
    blanked = NameFinder(["maria", "santos", "will", "xiaoming"]).blank_names(script(said))
    assert (blanked.text, blanked.needs_review) == (expected, held)


def test_only_doubtful_snippets_are_shown_worst_first():
    heard = script("a b c d e f g h i j k l m n o p", d=0.4, m=0.1)
    assert [(part.first, part.last) for part in snippets(heard)] == [(10, 15), (1, 6)]


def test_a_correction_keeps_the_other_words_times_and_blanks_a_typed_name():
    heard = script("then I met my rear at the old station", rear=0.2)
    fixed = correct(heard, {0: "met Maria at the"}, NameFinder(["maria"]))
    assert fixed.text == "then I met [Maria] at the old station"
    assert [word.start for word in fixed.words] == [0, 0.5, 1, 1.5, 2.5, 3, 3.5, 4]
    with pytest.raises(UsageError, match="no partner"):
        correct(heard, {0: "met [Maria"}, NOBODY)


@given(st.lists(st.sampled_from(["two", "three", "four", "cat", "um", "[Al]"]), max_size=12))
def test_any_correction_is_said_in_order_and_in_its_place(typed):
    heard = script("zero one two three four five six seven eight", four=0.2)
    fixed = correct(heard, {0: " ".join(typed)}, NOBODY)
    assert fixed.text.split() == ["zero", "one", *typed, "seven", "eight"]
    times = [time for word in fixed.words for time in (word.start, word.end)]
    assert times == sorted(times)


def test_an_exam_blanks_names_and_takes_late_recordings_and_names(tmp_path, converter):
    def create():
        config = accentor.make_config(
            preset="exam", recordings=tmp_path / "in", names=tmp_path / "names.txt"
        )
        failures = accentor.create_study(config, tmp_path / "exam")
        with closing(Store(tmp_path / "exam")) as store:
            opened = [item for item in store.items() if item.status is Status.OPEN]
            clips = {i.recording: accentor.read_recording(store.clips / i.clips[0]) for i in opened}
        return failures, {name: words_of(converter.listen(clip)) for name, clip in clips.items()}

    write(
        tmp_path / "in/a.wav", spoken("Last year I worked with Jennifer and her brother Michael.")
    )
    write(tmp_path / "in/b.wav", silence(1))
    (tmp_path / "names.txt").write_text("Jennifer Park")
    (failure,), heard = create()
    assert "b.wav: no speech" in str(failure)
    assert "jennifer" not in heard["a.wav"]
    assert heard["a.wav"].endswith("her brother michael")

    write(tmp_path / "in/b.wav", spoken("She reads the paper every morning."))
    (tmp_path / "names.txt").write_text("Michael")
    failures, heard = create()
    assert (failures, heard["b.wav"]) == ([], "she reads the paper every morning")
    assert not {"jennifer", "michael"} & set(heard["a.wav"].split())
