"""From two speakers' recordings to a GMM converter."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

from accentor.arrays import Floats
from accentor.cores import spread
from accentor.corpus import Entry, Inputs, read_speaker
from accentor.corpus.sentences import Readings
from accentor.dsp.pieces import spread_out
from accentor.dsp.world import HOP
from accentor.errors import NoSpeechError, UsageError
from accentor.gmm.mapping import Mapping
from accentor.gmm.mixture import fit_mixture
from accentor.gmm.model import FORMAT, GmmModel, save_gmm
from accentor.gmm.normalisation import warped
from accentor.gmm.pairing import pair_speakers
from accentor.gmm.speech import Frames, loud_rows, measure_speaker
from accentor.gmm.trajectory import with_deltas
from accentor.options import DEFAULT_PAIRING, Pairing, parse
from accentor.progress import Progress, silent, stage
from accentor.units import RATE, Seconds

COMPONENTS, FRAMES_FOR_EACH_COMPONENT = 128, 200
MIN_SPEECH: Seconds = 10
MIN_VOICED_SHARE = 0.15
MAX_PAIRS = 150_000
MAX_GAIN = 2.0
STRETCHES = (0.9, 1.3)  # beyond these, the rhythm is no longer the teacher's


def train_gmm(
    learner: Inputs,
    teacher: Inputs,
    out: Path | str,
    *,
    pairing: Pairing | str = DEFAULT_PAIRING,
    normalise: bool = True,
    seed: int = 0,
    progress: Progress = silent,
) -> None:
    """Learn to say the teacher's recordings in the learner's voice, and save that as `out`."""
    FORMAT.check_replaceable(Path(out))
    pairing = parse(Pairing, pairing)
    learners, teachers = spread_out(read_speaker(learner)), spread_out(read_speaker(teacher))
    if whole := pairing is Pairing.DTW:
        learners, teachers = _parallel(learners, teachers)
    learned = _measure(learners, stage(progress, 0, 0.15), whole=whole)
    taught = _measure(teachers, stage(progress, 0.15, 0.3), whole=whole)
    save_gmm(fit_gmm(taught, learned, pairing, normalise, seed, stage(progress, 0.3, 1)), Path(out))


def fit_gmm(
    teacher: Sequence[Frames],
    learner: Sequence[Frames],
    pairing: Pairing,
    normalise: bool = True,
    seed: int = 0,
    progress: Progress = silent,
) -> GmmModel:
    points, warp = joint_points(teacher, learner, pairing, normalise, seed)
    progress(0.3)
    target = loud_rows(learner)
    components = 1 + min(len(loud_rows(teacher)), len(target)) // FRAMES_FOR_EACH_COMPONENT
    joint = fit_mixture(points, min(components, COMPONENTS), seed, stage(progress, 0.3, 0.9))
    mapping = Mapping(joint)
    made = loud_rows(teacher, spread(lambda each: mapping(warped(each.cepstra, warp)), teacher))
    gain = (target.std(axis=0) / (made.std(axis=0) + 1e-6)).clip(1, MAX_GAIN)
    gain[0] = 1
    variance = np.array([target.mean(axis=0) - gain * made.mean(axis=0), gain])
    stretch = float(np.clip((_briskness(teacher) / _briskness(learner)) ** 2, *STRETCHES))
    return GmmModel(mapping, warp, variance, np.array([_pitch(teacher), _pitch(learner)]), stretch)


def joint_points(
    teacher: Sequence[Frames],
    learner: Sequence[Frames],
    pairing: Pairing,
    normalise: bool,
    seed: int,
) -> tuple[Floats, float]:
    """[pairs, 124]: the teacher's warped cepstra and deltas, then the learner's. And the warp."""
    pairs, warp = pair_speakers(teacher, learner, pairing, normalise, seed)
    pairs = np.random.default_rng(seed).permutation(pairs)[:MAX_PAIRS]
    source = loud_rows(teacher, [with_deltas(warped(each.cepstra, warp)) for each in teacher])
    target = loud_rows(learner, [with_deltas(each.cepstra) for each in learner])
    return np.hstack([source[pairs[:, 0]], target[pairs[:, 1]]]), warp


def _parallel(
    learner: Sequence[Entry], teacher: Sequence[Entry]
) -> tuple[list[Entry], list[Entry]]:
    if len(learner) == len(teacher) == 1:
        return list(learner), list(teacher)
    readings = Readings(teacher)
    if not (shared := [entry for entry in learner if readings.of(entry)]):
        raise UsageError("dtw needs sentences that both have read, matched by text or file name")
    return shared, [readings.of(entry)[0] for entry in shared]


def _measure(entries: Sequence[Entry], progress: Progress, *, whole: bool) -> list[Frames]:
    found = measure_speaker(entries, progress, whole=whole)
    pitch = loud_rows(found, [frames.pitch for frames in found])
    seconds = min(len(pitch), np.count_nonzero(pitch) / MIN_VOICED_SHARE) * HOP / RATE
    if seconds < MIN_SPEECH:
        others = f" and {len(entries) - 1} more" if len(entries) > 1 else ""
        raise NoSpeechError(
            f"{entries[0].path}{others}",
            f"too little speech to train on ({seconds:.0f} s); give at least {MIN_SPEECH:.0f} s "
            "of each speaker, and 3 minutes for a good result",
        )
    return found


def _pitch(speaker: Sequence[Frames]) -> Floats:
    """The centre and spread, by percentiles, which a tracker's octave errors hardly move."""
    pitch = loud_rows(speaker, [frames.pitch for frames in speaker])
    low, centre, high = np.percentile(np.log(pitch[pitch > 0]), [16, 50, 84])
    return np.array([centre, max((high - low) / 2, 0.01)], np.float32)


def _briskness(speaker: Sequence[Frames]) -> float:
    """How fast the spectrum's outline moves, against how far: a pace that needs no text."""
    outlines = [gaussian_filter1d(frames.cepstra[:, 1:9], 3, axis=0) for frames in speaker]
    spreads = loud_rows(speaker, list(map(with_deltas, outlines))).std(axis=0) + 1e-9
    return float(np.mean(spreads[8:] / spreads[:8]))
