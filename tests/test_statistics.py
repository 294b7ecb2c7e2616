"""The analysis, on textbook data and on simulated answers. No person gave any of these."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.anova import AnovaRM

from accentor.study import findings, statistics
from accentor.study.analysis import analyze_scores
from accentor.study.config import Design
from accentor.study.export import Score

DESIGN = Design(preset="rating", scales=["proficiency"], control_accent="US").settled()


def simulate(seed, bias, listeners=20):
    """Raters mark Hindi originals down by `bias`. Conversion costs everyone a little."""
    random, scores = np.random.default_rng(seed), []
    for listener in range(listeners):
        harshness, liking = random.normal(0, 0.5), random.normal(-0.2, 0.3)
        for accent in ("hindi", "korean", "us"):
            for number in range(12):
                speaker = f"{accent}{number // 4}"
                converted = (number + listener) % 2
                effect = liking if converted else -bias * (accent == "hindi")
                score = np.clip(round(3.2 + harshness + effect + random.normal(0, 0.6)), 1, 5)
                who = listener, True, True, listener % 2 == 0, listener < 8, ""
                what = f"{accent}{number}{converted}", f"{accent}{number}", speaker, accent
                condition = "ours" if converted else "original"
                scores.append(Score(*who, 1, "", *what, condition, "proficiency", int(score), ""))
    return analyze_scores(DESIGN, scores)


def test_a_planted_bias_is_found_in_its_accent_alone(tmp_path):
    analysis = simulate(0, bias=0.7)
    hindi, korean = analysis.findings["bias"]
    assert hindi["shift"].low < 0.7 < hindi["shift"].high
    assert hindi["p"] < 0.001
    assert korean["p"] > 0.05
    findings.save_analysis(analysis, tmp_path / "a.html")
    assert findings.SIMULATED in (tmp_path / "a.html").read_text()
    assert all("simulated" in table.title for table in findings.as_tables(analysis))


def test_no_bias_is_found_where_none_was_planted():
    studies = [simulate(seed, bias=0, listeners=10).findings["bias"] for seed in range(40)]
    assert sum(any(row["p"] < 0.05 for row in rows) for rows in studies) <= 4


def test_agreement_on_krippendorffs_own_example():
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    rows = [(unit, int(v)) for each in observers for unit, v in enumerate(each) if v != "."]
    alpha = statistics.agreement(pd.DataFrame(rows, columns=["id", "score"]))
    assert alpha == pytest.approx(0.849, abs=0.001)


def test_the_anova_agrees_with_the_libraries_on_their_designs():
    random = np.random.default_rng(0)
    rows = [(who, f"s{n}", random.normal(n / 4 + who / 3)) for who in range(9) for n in range(4)]
    crossed = pd.DataFrame(rows, columns=["listener", "speaker", "score"])
    expected = AnovaRM(crossed, "score", "listener", ["speaker"]).fit().anova_table.iloc[0]
    assert statistics.between_speakers(crossed) == pytest.approx(tuple(expected))
    apart = crossed.assign(listener=range(36))
    ratio, _, _, p = statistics.between_speakers(apart)
    one_way = stats.f_oneway(*(group.score for _, group in apart.groupby("speaker")))
    assert (ratio, p) == pytest.approx(tuple(one_way))


def test_many_answers_of_one_listener_prove_nothing():
    who, what = (1, True, True, True, True, "", 1, ""), ("r", "s", "a", "ours", "less accented")
    scores = [Score(*who, str(n), *what, 1, "") for n in range(500)]
    (row,) = analyze_scores(Design(preset="preference").settled(), scores).findings["means"]
    assert row["mean"].value == 1
    assert np.isnan(row["p"])
