"""Rebuilds src/accentor/voice/sketch.safetensors. Needs the `train` extra.

    python training/train_sketch.py LIBRISPEECH_MANIFEST WORK_FOLDER

Kokoro reads fragments of the manifest's texts in random timbres, and the network learns the spectra
that come out. No recording is used. The takes are kept in WORK_FOLDER, so a stopped run resumes.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save_file

from accentor.cli.report import progress_bar
from accentor.cores import Lanes, spread
from accentor.corpus import read_manifest
from accentor.dsp.envelope import BANDS
from accentor.files import staged
from accentor.models import ModelStore
from accentor.options import Accent, Timing
from accentor.profile import Manner
from accentor.script import Word
from accentor.speak.kokoro import Kokoro
from accentor.speak.reading import Reader
from accentor.voice import sketch

WIDTH, GATES = 128, 24
BATCH, CROP_STEPS, HELD_OUT = 32, 64, 40
FLOOR_DECIBELS = -112.0
CREDIT = "Texts: LibriSpeech, Panayotov et al. 2015, CC BY 4.0. Sound: Kokoro-82M, Apache-2.0."


def make_take(kokoro, texts, seed):
    random = np.random.default_rng(seed)
    text, length = texts[random.integers(len(texts))], random.integers(5, 10)
    words = [Word(word, 0, 0) for word in text[random.integers(len(text) - length) :][:length]]
    words[-1] = replace(words[-1], text=words[-1].text + random.choice(list("...?,")))
    reader = Reader(
        kokoro, Accent.GB if random.random() < 0.2 else Accent.US, Timing.NATIVE, Lanes()
    )
    manner = Manner(
        pitch=np.exp(random.uniform(np.log(85), np.log(300))),
        spread=random.uniform(0.3, 0.8),
        pace=np.exp(random.normal(0.08, 0.14)),
    )
    reading = reader.read(reader.phrase(tuple(words)), manner)
    place = random.standard_normal(len(kokoro.timbre_axes), np.float32) * random.uniform(0.7, 1.3)
    take = reader.voice(reading, kokoro.mean_timbre + place @ kokoro.timbre_axes)
    ids, measures = sketch.describe(reading)
    return {"ids": ids, "measures": measures, "place": place, "envelope": take.envelope}


def collect_takes(kokoro, texts, folder, count):
    def fetch(seed):
        path = folder / f"{seed}.safetensors"
        if not path.exists():
            with staged(path) as draft:
                save_file(make_take(kokoro, texts, seed), draft)
        return load_file(path)

    with progress_bar("Voicing") as progress:
        return spread(fetch, range(count), progress)


def initial_weights(axes):
    neighbours = len(sketch.NEIGHBOURS)
    weights = {
        "tokens": 0.3 * torch.randn(neighbours * sketch.VOCABULARY, WIDTH),
        "shifts": 0.002 * torch.randn(GATES, BANDS, axes),
    }
    shapes = {"measures": (5, WIDTH), "gates": (WIDTH, GATES - 1), "base": (WIDTH, BANDS)}
    shapes |= {f"layer{index}": (3 * WIDTH, WIDTH) for index in range(len(sketch.DILATIONS))}
    for name, (inputs, outputs) in shapes.items():
        weights[f"{name}.weight"] = torch.randn(inputs, outputs) / (3 * inputs) ** 0.5
        weights[f"{name}.bias"] = torch.zeros(outputs)
    return {name: value.requires_grad_() for name, value in weights.items()}


def loss_on(weights, takes, random):
    crops = []
    for take in takes:
        start = random.integers(max(1, len(take["ids"]) - CROP_STEPS + 1))
        steps = np.minimum(start + np.arange(CROP_STEPS), len(take["ids"]) - 1)
        crops.append(
            [*(take[key][steps] for key in ("ids", "measures", "envelope")), take["place"]]
        )
    ids, measures, envelope, place = (torch.tensor(np.stack(x)) for x in zip(*crops, strict=True))
    base, gates = sketch.run_network(weights, ids, measures, torch)
    shifts = sketch.UNIT_DECIBELS * torch.einsum("gba,na->ngb", weights["shifts"], place)
    target = envelope.clip(min=FLOOR_DECIBELS)
    return torch.nn.functional.smooth_l1_loss(base + gates @ shifts, target, beta=4)


def train(takes, steps):
    torch.manual_seed(0)
    random, weights = np.random.default_rng(0), initial_weights(len(takes[0]["place"]))
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.3)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, steps, pct_start=0.1)
    with progress_bar("Training") as progress:
        for step in range(steps):
            batch = [takes[index] for index in random.integers(HELD_OUT, len(takes), BATCH)]
            optimiser.zero_grad()
            loss_on(weights, batch, random).backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 5)
            optimiser.step()
            schedule.step()
            progress(step / steps)
    print(f"held-out loss: {loss_on(weights, takes[:HELD_OUT] * 4, random).item():.2f} dB")
    return {name: value.detach().numpy().astype(np.float16) for name, value in weights.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--takes", type=int, default=1200)
    parser.add_argument("--steps", type=int, default=3000)
    args = parser.parse_args()
    texts = [entry.text.lower().split() for entry in read_manifest(args.manifest)]
    kokoro = Kokoro(ModelStore(), threads=1)
    takes = collect_takes(kokoro, [t for t in texts if len(t) > 12], args.folder, args.takes)
    weights = train(takes, args.steps) | {"mean": kokoro.mean_timbre, "axes": kokoro.timbre_axes}
    weights = {name: np.ascontiguousarray(value) for name, value in weights.items()}
    save_file(weights, sketch.WEIGHTS_PATH, {"credit": CREDIT})


if __name__ == "__main__":
    main()
