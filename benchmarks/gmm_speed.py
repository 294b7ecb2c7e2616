"""Times the GMM's fitting against scikit-learn, and its conversion against nnmnkwii's recipe.

    python benchmarks/gmm_speed.py SPEECH

It needs the `dev` and `benchmark` extras. Both fits get the same pairs of frames and rounds of EM.
"""

import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pysptk
import pyworld
from gmm_quality import lists
from nnmnkwii.baseline.gmm import MLPG
from nnmnkwii.preprocessing import delta_features
from pysptk.synthesis import MLSADF, Synthesizer
from scipy.special import logsumexp
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from accentor.dsp.world import HOP
from accentor.gmm.converter import GmmConverter
from accentor.gmm.mixture import ROUNDS, fit_mixture
from accentor.gmm.speech import MEL_WARP, ORDER, measure_speaker
from accentor.gmm.training import COMPONENTS, fit_gmm, joint_points
from accentor.options import Pairing
from accentor.progress import silent
from accentor.units import RATE

WINDOWS = [(0, 0, np.array([1.0])), (1, 1, np.array([-0.5, 0.0, 0.5]))]


def timed(work):
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start


def recipe(generator, samples):
    """nnmnkwii's differential conversion: WORLD analysis, MLPG and an MLSA filter."""
    sound = samples.astype(np.float64)
    pitch, times = pyworld.dio(sound, RATE, frame_period=5)
    pitch = pyworld.stonemask(sound, pitch, times, RATE)
    cepstra = pysptk.sp2mc(pyworld.cheaptrick(sound, pitch, times, RATE), ORDER, MEL_WARP)
    change = generator.transform(delta_features(cepstra, WINDOWS))
    change[:, 0] = 0
    engine = Synthesizer(MLSADF(order=ORDER, alpha=MEL_WARP), hopsize=HOP)
    return engine.synthesis(sound, pysptk.mc2b(change, MEL_WARP))


def main():
    entries = list(lists(Path(sys.argv[1]), "HKK", "bdl"))
    learner, teacher, *held = (measure_speaker(part, silent, whole=True) for part in entries)
    points, _ = joint_points(teacher, learner, Pairing.PHONETIC, False, 0)
    unseen, _ = joint_points(*held[::-1], Pairing.PHONETIC, False, 0)
    with threadpool_limits(1):  # as the command runs: our own threads share the cores
        ours, our_time = timed(lambda: fit_mixture(points, COMPONENTS, 0))
        converter = GmmConverter(fit_gmm(teacher, learner, Pairing.PHONETIC))
    peer = GaussianMixture(COMPONENTS, max_iter=ROUNDS, reg_covar=1e-5, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        _, peer_time = timed(lambda: peer.fit(points))
    print(f"fitting {points.shape}: {our_time:.1f} s against {peer_time:.1f} s")
    likelihood = logsumexp(ours.log_joint(unseen), axis=1).mean()
    print(f"held-out log likelihood: {likelihood:.1f} against {peer.score(unseen):.1f}")

    recordings, generator = [e.read() for e in entries[3][:10]], MLPG(peer, WINDOWS, diff=True)
    converter.convert(recordings[0])
    _, our_time = timed(lambda: list(map(converter.convert, recordings)))
    _, peer_time = timed(lambda: [recipe(generator, each.samples) for each in recordings])
    audio = sum(each.duration for each in recordings)
    print(f"converting {audio:.0f} s: {our_time:.2f} s against {peer_time:.2f} s")


if __name__ == "__main__":
    main()
