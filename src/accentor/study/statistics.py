"""Tests whose unit is the listener: one person's answers are not independent of each other."""

import math
import warnings

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.multitest import multipletests

from accentor.estimate import Estimate

_NO_SPREAD = 1e-9


def mean_against(means: "pd.Series[float]", chance: float = 0) -> tuple[Estimate, float]:
    """The mean of listeners' means with its interval, and the p of a t-test against `chance`."""
    mean = float(means.mean())
    if len(means) < 2:
        return Estimate(mean), math.nan
    if means.std() < _NO_SPREAD:  # t is infinite where all agree; the sign test is not
        differs = abs(mean - chance) > _NO_SPREAD
        p = float(stats.binomtest(len(means), len(means)).pvalue)
        return Estimate(mean), p if differs else 1
    test = stats.ttest_1samp(means, chance)
    return Estimate(mean, *map(float, test.confidence_interval())), float(test.pvalue)


def difference(first: "pd.Series[float]", second: "pd.Series[float]") -> tuple[Estimate, float]:
    """Between two groups of listeners, with the p of Welch's t-test."""
    gap = float(first.mean() - second.mean())
    if min(len(first), len(second)) < 2 or first.std() + second.std() < _NO_SPREAD:
        return Estimate(gap), math.nan
    with warnings.catch_warnings(action="ignore"):  # of one group with no spread
        test = stats.ttest_ind(first, second, equal_var=False)
    return Estimate(gap, *map(float, test.confidence_interval())), float(test.pvalue)


def between_speakers(scores: pd.DataFrame) -> tuple[float, int, int, float]:
    """F, its two degrees of freedom, and p, on each listener's mean for each speaker.

    Listeners are blocks, so that a harsh one does not count against the speakers whom they heard.
    If none heard two speakers, it is the one-way ANOVA.
    """
    means = scores.groupby(["listener", "speaker"], as_index=False)[["score"]].mean()
    table = pd.get_dummies(means.speaker, prefix="is", dtype=float).assign(score=means.score)
    blocks = means.listener if means.listener.duplicated().any() else 0 * means.listener
    within = table - table.groupby(blocks).transform("mean")
    with warnings.catch_warnings(action="ignore"):
        fit = OLS(within.score, within.drop(columns="score"), hasconst=False).fit()
    between, left = int(fit.df_model), int(fit.df_resid) - blocks.nunique()
    if min(between, left) < 1 or fit.ssr < _NO_SPREAD:
        return math.nan, between, left, math.nan
    ratio = float(fit.ess / between / (fit.ssr / left))
    return ratio, between, left, float(stats.f.sf(ratio, between, left))


def agreement(scores: pd.DataFrame) -> float:
    """Krippendorff's alpha for interval data: 1 is perfect agreement and 0 is chance."""
    shared = scores[scores.id.duplicated(keep=False)]
    if shared.empty or shared.score.var() < _NO_SPREAD:
        return math.nan
    items = shared.groupby("id").score
    return float(1 - (items.var() * items.size()).sum() / len(shared) / shared.score.var())


def holm(values: list[float]) -> list[float]:
    """Each p, corrected for the others that were tested beside it."""
    corrected = np.array(values, float)
    if (known := np.isfinite(corrected)).any():
        corrected[known] = multipletests(corrected[known], method="holm")[1]
    return list(map(float, corrected))
