"""Objective measures: known answers first, then the real judges."""

import json

import numpy as np
import pytest
from processes import run
from sklearn.metrics import roc_curve
from sounds import noise, resample, silence, spoken, write

from accentor import Entry, evaluate_outputs, save_evaluation
from accentor.errors import AudioError, OutputError
from accentor.evaluate.bootstrap import estimate
from accentor.evaluate.bootstrap import resample as draw_weights
from accentor.evaluate.distortion import distortion, trace
from accentor.evaluate.evaluation import SOURCE
from accentor.evaluate.figures import ratio
from accentor.evaluate.linkability import equal_error_rate
from accentor.outputs import find_outputs
from accentor.units import RATE

TEXTS = ["She reads the paper every morning.", "My brother works in a large hospital."]


def test_the_equal_error_rate_is_where_the_roc_curve_crosses(tmp_path):
    random, speakers = np.random.default_rng(0), np.repeat(range(6), 10)
    voices = random.normal(size=(6, 8))[speakers] + random.normal(size=(60, 8))
    entries = [Entry(tmp_path, speaker=str(speaker)) for speaker in speakers]
    pairs = ~np.eye(60, dtype=bool)
    same, scores = (speakers[:, None] == speakers)[pairs], (voices @ voices.T)[pairs]
    accepted, hits, _ = roc_curve(same, scores, drop_intermediate=False)
    expected = 100 * accepted[np.abs(1 - hits - accepted).argmin()]
    found = equal_error_rate(voices, voices, entries)(np.ones((1, 60)))
    assert found[0] == pytest.approx(expected, abs=0.2)


def test_intervals_cover_the_truth_when_speakers_differ():
    random, speakers = np.random.default_rng(0), np.repeat(range(20), 8)
    weights = np.vstack([np.ones(160), draw_weights(list(map(str, speakers)), np.ones(160, bool))])
    samples = (random.normal(size=20)[speakers] + random.normal(size=160) for _ in range(300))
    missed = np.mean([estimate(ratio(values)(weights)).excludes_zero for values in samples])
    assert 0.01 < missed < 0.09


def test_distortion_ignores_level_and_delay_and_finds_a_pitch_shift():
    samples = spoken(TEXTS[0])
    same = distortion(trace(np.r_[silence(0.5), samples / 4]), trace(samples))
    assert (same.cepstral < 0.3, same.pitch < 15) == (True, True)
    higher = distortion(trace(resample(samples, RATE, RATE / 2 ** (1 / 6))), trace(samples))
    assert higher.pitch == pytest.approx(200, abs=40)
    assert higher.cepstral > 3


def test_outputs_are_found_mirrored_flat_or_for_part_of_a_corpus(tmp_path):
    entries = [Entry(tmp_path / "in" / name) for name in ("x/a.flac", "y/b.flac")]
    for name in ("deep/x/a.wav", "deep/y/b.mp3", "flat/a.wav"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert [e.path.name for e in find_outputs(entries, tmp_path / "deep")] == ["a.wav", "b.mp3"]
    assert find_outputs(entries[1:], tmp_path / "deep") == [Entry(tmp_path / "deep/y/b.mp3")]
    assert [type(e) for e in find_outputs(entries, tmp_path / "flat")] == [Entry, AudioError]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """`copy` changes nothing. `wrong` swaps the voices and the sentences, and adds noise."""
    folder, rows = tmp_path_factory.mktemp("corpus"), ["path,speaker,accent,text"]
    for voice, other in (("john", "ljspeech"), ("ljspeech", "john")):
        for index, text in enumerate(TEXTS):
            for kind in ("in", "copy"):
                write(folder / kind / voice / f"{index}.wav", spoken(text, voice))
            wrong = spoken(TEXTS[1 - index], other)
            write(folder / "wrong" / voice / f"{index}.wav", wrong + noise(9, 0.02)[: len(wrong)])
            rows.append(f"in/{voice}/{index}.wav,{voice},<b>${voice}^$,{text}")
    (folder / "m.csv").write_text("\n".join(rows))
    return folder


def test_a_copy_scores_as_its_source_and_a_wrong_system_worse(corpus):
    systems, references = [corpus / "copy", corpus / "wrong"], corpus / "in/john"
    result = evaluate_outputs(
        corpus / "m.csv", systems, natives=references, targets=references, like=references
    )
    copy, wrong = ({k: e.value for k, e in s.items()} for s in result.overall.systems.values())
    assert [copy[k] for k in ("wer_output", "length_error", "closer_to_like")] == [0, 0, 50]
    assert (copy["voice"], copy["voice_share"]) == pytest.approx((1, 1))
    assert {e.value for e in result.overall.differences["copy"][SOURCE].values()} == {0}
    assert wrong["wer_output"] > 90
    assert wrong["voice"] < 0.7
    for figure in ("accent_output", "mcd_output"):
        assert result.by_speaker["john"].source[figure.replace("output", "source")].value < 0.05
        assert wrong[figure] > 2 * copy[figure]
    assert result.overall.differences["wrong"]["copy"]["mos_output"].high < 0

    save_evaluation(result, corpus / "report.html")
    page = (corpus / "report.html").read_text()
    assert page.count("<audio") == 12
    assert "<b>$" not in page
    assert "http" not in page.replace("http-equiv", "")
    (corpus / "mine.html").write_text("mine")
    with pytest.raises(OutputError, match="will not be replaced"):
        save_evaluation(result, corpus / "mine.html")


def test_a_bad_output_is_named_and_the_rest_are_scored(corpus):
    write(corpus / "part/john/0.wav", silence(0.01))
    write(corpus / "part/john/1.wav", spoken(TEXTS[1], "john"))
    (corpus / "part/ljspeech").mkdir()
    (corpus / "part/ljspeech/0.wav").write_text("junk")
    result = run("evaluate", "m.csv", "part", "--json", cwd=corpus)
    figures = json.loads(result.stdout)
    assert (result.returncode, figures["files"], figures["wer_output"]) == (1, 2, 46.154)
    assert "0.wav: not audio" in result.stderr
    assert "1.wav: it is missing" in result.stderr


def test_the_judges_give_their_published_models_figures(speech):
    """The figures are those of Resemblyzer's and Distill-MOS's own code, on these two files."""
    first, second = (sorted((speech / "l2-arctic" / name).glob("*"))[0] for name in ("ASI", "HKK"))
    scores = evaluate_outputs(first, second).overall.systems[second.name]
    assert scores["voice"].value == pytest.approx(0.683, abs=0.003)
    assert scores["mos_output"].value == pytest.approx(4.425, abs=0.01)
