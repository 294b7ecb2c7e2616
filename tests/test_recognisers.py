"""Our graphs of the two recognisers, against other implementations of the same checkpoints."""

import numpy as np
import pytest
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from sounds import STORY, noise, spoken
from torch.nn import functional

from accentor import Device
from accentor.cores import Lanes
from accentor.corpus.sentences import plain_words
from accentor.errors import ModelError
from accentor.listen import letters
from accentor.listen.letters import Speller, spelled_words
from accentor.listen.whisper import Whisper, cuda
from accentor.models import ModelStore

SENTENCES = [sentence + "." for sentence in STORY.split(". ")[1:3]]


@pytest.fixture(scope="module")
def exact():
    return Speller(ModelStore(), 2, exact=True)


def test_tiles_give_the_frames_that_whole_convolutions_do(exact):
    weights = load_file(hf_hub_download(letters.NAME, "model.safetensors"))
    layers, samples = "wav2vec2.feature_extractor.conv_layers", spoken(SENTENCES[0])
    hidden = torch.tensor(np.pad((samples - samples.mean()) / samples.std(), (0, 80)))[None, None]
    for index, stride in enumerate([5, 2, 2, 2, 2, 2, 2]):
        hidden = functional.conv1d(hidden, weights[f"{layers}.{index}.conv.weight"], stride=stride)
        if index == 0:
            affine = (weights[f"{layers}.0.layer_norm.{part}"] for part in ("weight", "bias"))
            hidden = functional.group_norm(hidden, 512, *affine)
        hidden = functional.gelu(hidden)
    wanted = exact._letters.run(None, {"frames": hidden[0].T.numpy()})[0]
    assert np.exp(exact.log_probs(samples)) == pytest.approx(np.exp(wanted), abs=1e-3)


@pytest.mark.parametrize("length", [320, 639, 7999, 8000, 8319, 8320])
def test_there_is_a_frame_for_every_20_ms(exact, length):
    assert len(exact.log_probs(noise(1)[:length])) == length // 320


def test_int8_spells_as_float32_does(exact):
    samples = spoken(" ".join(SENTENCES))
    quick, wanted = (
        Speller(ModelStore(), 2, exact=False).log_probs(samples),
        exact.log_probs(samples),
    )
    assert spelled_words(quick) == spelled_words(wanted)
    assert (quick.argmax(axis=1) == wanted.argmax(axis=1)).mean() > 0.97


def test_both_engines_of_whisper_agree(monkeypatch):
    """The GPU's engine runs on the CPU here. The checkpoint is multilingual, and needs a task."""
    engine = cuda.CudaWhisper
    monkeypatch.setattr(cuda, "has_gpu", lambda: True)
    monkeypatch.setattr(cuda, "CudaWhisper", lambda *given: engine(*given, "cpu"))
    ours, theirs = (
        Whisper("openai/whisper-tiny", ModelStore(), d, Lanes()) for d in (Device.CPU, Device.CUDA)
    )
    for sentence in SENTENCES:
        wanted = theirs.transcribe(spoken(sentence), [])[0]
        assert plain_words(wanted.text) == plain_words(sentence)
        for draft in ([], sentence.lower()[:-1].split(), ["nothing", "like", "it"]):
            found = ours.transcribe(spoken(sentence), draft)[0]
            assert found.text == wanted.text
            assert found.log_prob == pytest.approx(wanted.log_prob, abs=0.4)


def test_insisting_on_a_missing_gpu_is_an_error(monkeypatch):
    monkeypatch.setattr(cuda, "has_gpu", lambda: False)
    with pytest.raises(ModelError, match="CUDA cannot be used"):
        Whisper("openai/whisper-tiny", ModelStore(), Device.CUDA, Lanes())
