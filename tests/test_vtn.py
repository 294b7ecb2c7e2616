"""The Voice Transformer Network: its parts against known answers, and short real runs."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from processes import run
from sounds import recording, silence, spoken, words_of, write

import accentor
from accentor.dsp.alignment import align
from accentor.dsp.warping import squared_distances
from accentor.errors import NoSpeechError, OutputError, TextError
from accentor.vtn import loop
from accentor.vtn.batches import draw
from accentor.vtn.blocks import Cache
from accentor.vtn.examples import Example
from accentor.vtn.features import log_mels, trimmed
from accentor.vtn.griffin_lim import vocode
from accentor.vtn.model import load_network
from accentor.vtn.network import Network
from accentor.vtn.presets import RECIPES, Architecture

TEXTS = ["She reads the paper.", "My brother is a doctor."]
TINY = Architecture(False, 16, 16, 1, 2, 8, 8, 0.0, heads=2)


def distance(first, second):
    mels = [log_mels(trimmed(samples)) for samples in (first, second)]
    costs = np.sqrt(squared_distances(*mels) / 80)
    return costs[tuple(align(costs).T)].mean()


def test_griffin_lim_gives_back_the_mels():
    mels = log_mels(trimmed(spoken(TEXTS[0])))
    assert np.abs(log_mels(vocode(torch.from_numpy(mels))) - mels).mean() < 0.5


def test_cached_steps_give_what_one_pass_does():
    torch.manual_seed(0)
    network, previous, pointers = (
        Network(TINY).eval(),
        torch.randn(1, 5, 80),
        torch.arange(5.0)[None],
    )
    rest = torch.randn(1, 7, 16), torch.tensor([6]), 2.0
    whole, caches = (
        network.decode(previous, pointers, *rest, [Cache(), Cache()])[0],
        [Cache(), Cache()],
    )
    steps = [network.decode(previous[:, [i]], pointers[:, [i]], *rest, caches)[0] for i in range(5)]
    assert torch.allclose(torch.cat(steps, 1), whole, atol=1e-5)


@pytest.mark.parametrize(("bias", "frames"), [(-99, 156), (99, 10)])
def test_no_weights_can_make_it_run_on_or_skip(bias, frames):
    network = Network(TINY).eval()
    network.head[1].bias.data[-1] = bias
    assert len(network.generate(torch.zeros(40, 80), torch.zeros(256))[0]) == frames


def test_an_epoch_has_each_example_once_among_like_lengths():
    examples = [Example(b"", Path(), np.zeros(length), None) for length in range(100, 200)]
    batches = [[len(e.pointers) for e in draw(examples, 8, 0, number)] for number in range(13)]
    assert sorted(length for batch in batches for length in batch) == list(range(100, 200))
    assert max(map(np.ptp, batches)) < 30


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    for side, voice in (("source", "john"), ("target", "ljspeech")):
        for number, text in enumerate(TEXTS):
            write(folder / side / f"{number}.wav", spoken(text, voice))
            (folder / side / f"{number}.txt").write_text(text)
    return folder


def test_it_overfits_a_few_pairs(pairs, converter):
    options = "--source", "source", "--target", "target", "--steps", 400
    assert run("train", "vtn", *options, "-o", "a.vtn", cwd=pairs).returncode == 0
    assert run("convert", "source", "-o", "out", "--model", "a.vtn", cwd=pairs).returncode == 0
    for number, text in enumerate(TEXTS):
        output = accentor.read_recording(pairs / f"out/{number}.wav")
        assert words_of(converter.listen(output)) == text.lower()[:-1]
        assert (
            distance(output.samples, spoken(text))
            < distance(spoken(text, "john"), spoken(text)) / 3
        )
    (log,) = (pairs / "a.vtn.run").iterdir()
    assert all(tag in log.read_bytes() for tag in (b"attention/0", b"output/0", b"text/decoder"))

    trained, source = accentor.load_converter(pairs / "a.vtn"), spoken(TEXTS[0], "john")
    long = trained.convert(recording(source, silence(25), source))
    assert len(long.samples) < 4 * len(source)
    with pytest.raises(NoSpeechError):
        trained.convert(recording(silence(1)))


class Killed(Exception):  # noqa: N818
    pass


def test_base_resumes_to_the_same_weights_and_converts(pairs, monkeypatch):
    def train(name, steps=3, **options):
        accentor.train_vtn(
            pairs / "source",
            pairs / name,
            target=pairs / "target",
            preset="base",
            steps=steps,
            **options,
        )

    def kill(share):
        if share > 0.4:
            raise Killed

    train("whole.vtn")
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    with pytest.raises(Killed):
        train("resumed.vtn", progress=kill)
    monkeypatch.undo()
    with pytest.raises(OutputError, match="other data or settings"):
        train("resumed.vtn", steps=4)
    train("resumed.vtn")
    whole, resumed = (
        load_network(pairs / f"{name}.vtn").state_dict() for name in ("whole", "resumed")
    )
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)
    output = accentor.load_converter(pairs / "resumed.vtn").convert(recording(spoken(TEXTS[0])))
    assert np.isfinite(output.samples).all()


def test_synthetic_targets_d_vectors_and_a_warm_start(pairs, monkeypatch):
    monkeypatch.setitem(RECIPES, "small", replace(RECIPES["small"], architecture=TINY))
    accentor.train_vtn(pairs / "source", pairs / "d.vtn", steps=10, d_vectors=True)
    accentor.train_vtn(
        pairs / "source", pairs / "e.vtn", steps=1, d_vectors=True, start=pairs / "d.vtn", seed=1
    )
    first, second = (load_network(pairs / name) for name in ("d.vtn", "e.vtn"))
    assert torch.allclose(first.head[1].weight, second.head[1].weight, atol=0.001)
    source, speakers = torch.zeros(40, 80), torch.eye(256)
    assert not torch.equal(*(first.generate(source, speakers[i])[0][:2] for i in (0, 1)))
    with pytest.raises(TextError, match="needs an English text"):
        accentor.train_vtn(accentor.Entry(pairs / "source/0.wav"), pairs / "f.vtn")


def test_a_model_of_format_version_1_opens_whole():
    """It is tiny, and untrained."""
    path = Path(__file__).with_name("untrained_v1.vtn")
    assert load_network(path).size == TINY
    mels, _ = load_network(path).generate(torch.ones(40, 80), torch.zeros(256))
    assert (len(mels), mels.mean().item()) == pytest.approx((40, 1.0063), abs=1e-3)
