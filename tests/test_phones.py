"""The phone recogniser: its maths against brute force, then real models and commands."""

import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from praatio import textgrid
from processes import run
from scipy.stats import norm
from sounds import STORY, silence, spoken, write

import accentor
from accentor.dsp.mfcc import SAMPLES_AT_ONCE, mfcc
from accentor.errors import ManifestError, TextError, UsageError
from accentor.options import Language
from accentor.phones import training
from accentor.phones.adaptation import adapt
from accentor.phones.counts import Counts, count
from accentor.phones.graph import text_graph
from accentor.phones.inventory import PHONES, STATES, Spelled
from accentor.phones.lexicon import by_rule, spell_english
from accentor.phones.mllr import transform
from accentor.phones.model import expanded, load_phones
from accentor.phones.scoring import compare
from accentor.phones.search import NoPathError, best_path, occupancy
from accentor.phones.syllables import SyllableMap
from accentor.phones.utterances import load_all
from accentor.progress import silent

SENTENCES = [f"{sentence.strip('.')}." for sentence in STORY.split(". ")]


def named(words):
    return " ".join(PHONES[phone] for word in words for phone in word.ways[0])


def every_path(network, scores, stay):
    paths = [
        ([n], w + scores[0, network.states[n]]) for n, w in enumerate(network.opening) if w == 0
    ]
    for row in scores[1:]:
        longer = []
        for path, total in paths:
            node, chance = path[-1], stay[network.states[path[-1]]]
            arcs = range(network.first_arcs[node], network.first_arcs[node + 1])
            steps = [
                (network.targets[arc], np.log(1 - chance) + network.weights[arc]) for arc in arcs
            ]
            for target, cost in ((node, np.log(chance)), *steps):
                longer.append(([*path, target], total + cost + row[network.states[target]]))
        paths = longer
    return [(path, total) for path, total in paths if network.closing[path[-1]] == 0]


@given(st.integers(6, 10), st.integers(0, 999))
def test_forward_backward_and_viterbi_agree_with_brute_force(frames, seed):
    random = np.random.default_rng(seed)
    network = text_graph([Spelled("a", ((1,), (2, 3))), Spelled("b", ((1,),))]).network
    scores, stay = (
        random.standard_normal((frames, STATES), np.float32),
        random.uniform(0.2, 0.8, STATES),
    )
    paths = every_path(network, scores, stay)
    total, shares, stays = np.logaddexp.reduce([p[1] for p in paths]), 0 * scores, 0 * stay
    for path, score in paths:
        shares[range(frames), network.states[path]] += np.exp(score - total)
        np.add.at(
            stays, [network.states[a] for a, b in pairwise(path) if a == b], np.exp(score - total)
        )
    found, dense = occupancy(network, scores, stay), 0 * scores
    np.add.at(dense, (found.frames, found.states), found.shares)
    assert found.log_likelihood == pytest.approx(total, abs=1e-4)
    assert np.abs(dense - shares).max() < 1e-3
    assert np.abs(found.stays - stays).max() < 1e-3
    assert best_path(network, scores, stay)[0].tolist() == max(paths, key=lambda p: p[1])[0]
    with pytest.raises(NoPathError):
        best_path(network, scores[:5], stay)


def test_likelihoods_are_those_of_the_mixtures():
    model, frames = load_phones(), np.random.default_rng(0).standard_normal((3, 39), np.float32) / 4
    each = norm.logpdf(frames[:, None, None], model.means, np.sqrt(model.variances)).sum(axis=3)
    assert model.means.shape == (120, 16, 39)
    assert model.log_likelihoods(frames) == pytest.approx(
        np.logaddexp.reduce(each + np.log(model.weights), 2), abs=0.01
    )


def test_long_sound_has_no_seam_in_its_features():
    samples = np.tile(spoken(SENTENCES[0])[:32000], 25)
    features, seam = mfcc(samples), SAMPLES_AT_ONCE // 160
    assert len(features) == 5000
    assert features[seam - 5 : seam + 5] == pytest.approx(features[195:205], abs=1e-3)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for number, text in enumerate(SENTENCES):
        write(folder / f"in/{number}.wav", np.r_[silence(0.5), spoken(text), silence(0.2)])
        (folder / f"in/{number}.txt").write_text(text)
    return folder


@pytest.fixture(scope="module")
def utterances(corpus):
    return load_all(accentor.read_corpus(corpus / "in"), spell_english, silent)


def test_likelihood_never_falls_under_em(utterances):
    model = training.flat_start(utterances)
    floor = 0.01 * model.variances[0, 0]
    for _ in range(2):
        likelihoods = []
        for _ in range(6):
            likelihoods.append((counts := count(model, utterances)).log_likelihood)
            model = training.reestimate(model, counts, floor)
        assert (np.diff(likelihoods) > 0).all()
        model = training.split(model)


def test_a_planted_transform_is_found_and_missing_phones_stay_native():
    native, random = load_phones(), np.random.default_rng(0)
    means = native.means @ (np.eye(39) + random.normal(0, 0.03, (39, 39))) + random.normal(
        0, 0.1, 39
    )
    moments = expanded(means.reshape(-1, 39)).reshape(120, 16, 79)
    moments[..., 40:] += 1.5 * native.variances
    phones = np.arange(40) > 4
    adapted, used = transform(native, Counts(500 * moments, native.stay, 0), phones)
    assert used > 10
    assert np.abs(adapted.means - means)[15:].max() < 0.01
    assert (adapted.variances / native.variances)[15:] == pytest.approx(1.5, abs=0.02)
    assert np.array_equal(adapted.means[:15], native.means[:15])


@pytest.mark.parametrize("language", [Language.ENGLISH, Language.MANDARIN])
def test_one_token_gives_one_mild_transform(utterances, language):
    token = replace(
        utterances[0], features=utterances[0].features[45:75], words=spell_english("my")
    )
    result = adapt(native := load_phones(), [token], language)
    assert result.transforms == 1
    assert 0 < np.abs((result.model.means - native.means) / np.sqrt(native.variances)).mean() < 0.1


def test_english_is_spelled_in_or_outside_the_dictionary():
    assert named(spell_english("Read 2, Dr. Who!")) == "R EH D T UW D AA K T ER HH UW"
    assert named(spell_english("blorfing")) == "B L AO R F IH NG"
    assert by_rule("church") == spell_english("church")[0].ways[0]


@pytest.mark.parametrize(
    ("language", "texts", "phones"),
    [
        ("yue", ["nei5 hou2", "NEI5HOU2.", "你好"], "N EY HH OW"),
        ("yue", ["gwong2 ng5 jyut6"], "G W AO NG NG Y UW T"),
        (
            "cmn",
            ["nü3 shi4", "nv3shi4", "Nǚ shì", "nu:3 shi", "nuu3 shi4", "女士。"],
            "N Y UW SH ER",
        ),
        ("cmn", ["lüe4 xue2", "lve xue"], "L Y W EH SH Y W EH"),
    ],
)
def test_first_language_text_maps_however_it_is_written(language, texts, phones):
    assert {named(SyllableMap(Language(language)).spell(text)) for text in texts} == {phones}


def test_the_maps_cover_every_reading_of_every_character():
    from pypinyin.pinyin_dict import pinyin_dict
    from ToJyutping import get_jyutping_list

    mandarin, cantonese = SyllableMap(Language.MANDARIN), SyllableMap(Language.CANTONESE)
    readings = {reading for each in pinyin_dict.values() for reading in each.split(",")}
    assert all(len(mandarin.spell(reading)) == 1 for reading in readings)
    characters = " ".join(map(chr, range(0x4E00, 0xA000)))
    assert all(
        cantonese.spell(sound) for sound in {s for _, s in get_jyutping_list(characters) if s}
    )


def test_a_users_map_is_read_as_typed_or_refused_with_its_line(tmp_path):
    path = tmp_path / "map.csv"
    path.write_text("My map\n\nPhones;SOUND\nk;K-\naa1 n;-an\n")
    assert named(SyllableMap(Language.CANTONESE, path).spell("kan1")) == "K AA N"
    path.write_text("sound,phones\nka,K A\n")
    with pytest.raises(ManifestError, match=r"map\.csv: line 2: 'A' is no CMU phone"):
        SyllableMap(Language.CANTONESE, path)


def test_an_unknown_syllable_is_named_with_its_file(corpus):
    entry = accentor.Entry(corpus / "in/0.wav", "ma1 blik3")
    with pytest.raises(TextError, match=r"0\.wav: the syllable 'blik' is not in cmn\.tsv"):
        accentor.adapt_phones(entry, corpus / "no.phones", language="cmn")


def test_a_score_counts_each_kind_of_error():
    score = compare([("ABCDE", "AXCE"), ("AB", "AXYY"), ("ABC", "ABC")])
    assert (score.phones, score.substitutions, score.deletions, score.insertions) == (10, 2, 1, 2)
    assert (score.correct, score.accuracy) == (70, 50)


def test_the_commands_recognise_align_adapt_and_train(corpus):
    def accuracy(*options):
        return json.loads(run("phones", "score", "in", "--json", *options, cwd=corpus).stdout)[
            "accuracy"
        ]

    assert (native := accuracy()) > 55
    assert "ER HH AW" in run("phones", "recognize", "in/0.wav", cwd=corpus).stdout
    run("phones", "adapt", "in", "--language", "en", "-o", "adapted", cwd=corpus)
    run("phones", "train", "in", "-o", "trained", cwd=corpus)
    assert accuracy("--model", "adapted") > native
    assert accuracy("--model", "trained") > 90  # on the sentences that it learned

    assert run("phones", "align", "in", "-o", "out", cwd=corpus).returncode == 0
    words = textgrid.openTextgrid(corpus / "out/0.TextGrid", False).getTier("words").entries
    assert " ".join(word.label for word in words) == SENTENCES[0][:-1]
    assert words[0].start == pytest.approx(0.5, abs=0.06)
    assert (corpus / "out/0.ctm").read_text().split()[4::5][:2] == ["M", "AY"]
    (corpus / "out/0.TextGrid").write_text("edited")
    assert "another alignment" in run("phones", "align", "in", "-o", "out", cwd=corpus).stderr


def test_the_curve_goes_as_far_as_the_data_and_keeps_test_speech_out(corpus):
    files = sorted((corpus / "in").glob("*.wav"))
    curve = accentor.learning_curve(files[:2], {Language.ENGLISH: files[2:]})
    assert list(curve.accuracies["en"]) == [0, len(" ".join(SENTENCES[2:]).split())]
    curve.save(corpus / "curve.html")
    assert "image/svg" in (corpus / "curve.html").read_text()
    with pytest.raises(UsageError, match="in both"):
        accentor.learning_curve(files[:2], {Language.ENGLISH: files[1:]})


def test_real_unseen_speakers_and_real_cantonese(speech, tmp_path):
    assert (
        accentor.score_phones(
            accentor.read_corpus(speech / "cmu-arctic/manifest.tsv")[::100]
        ).accuracy
        > 52
    )
    syllables = accentor.read_corpus(speech / "cantonese/manifest.tsv")[::20]
    result = accentor.adapt_phones(syllables, tmp_path / "yue", language="yue")
    assert {"TH", "DH", "V", "Z", "R"} <= set(result.kept)
    assert not np.array_equal(load_phones(tmp_path / "yue").means, load_phones().means)
