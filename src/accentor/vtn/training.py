"""The recipe: the decoder learns from text, the encoder to autoencode, and both from pairs."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from accentor.corpus import Inputs, read_corpus, read_speaker
from accentor.errors import UsageError
from accentor.models import ModelStore
from accentor.options import Size, parse
from accentor.progress import Progress, silent, stage
from accentor.vtn.examples import Example, Library, Sound, as_text, load, pair_up
from accentor.vtn.format import FORMAT
from accentor.vtn.loop import Stage, fit, make_accelerator
from accentor.vtn.model import load_network, save_network
from accentor.vtn.network import Network
from accentor.vtn.presets import RECIPES
from accentor.vtn.speakers import principal_axes

PRETRAINING_SHARE = 0.1  # of the steps, for each of its two stages
MAX_VALIDATED, PAIRS_FOR_EACH_VALIDATED = 16, 20

logger = logging.getLogger(__name__)


def train_vtn(
    source: Inputs,
    out: Path | str,
    *,
    target: Inputs = (),
    pretrain: Inputs = (),
    start: Path | str | None = None,
    preset: Size | str = Size.SMALL,
    steps: int | None = None,
    d_vectors: bool = False,
    seed: int = 0,
    models: Path | str | None = None,
    progress: Progress = silent,
) -> None:
    """Train, or go on with a stopped run, and save the network as `out`.

    `target` holds one speaker's readings of the sources' sentences; without it, our synthesiser
    says their texts. `pretrain` holds more of that speaker. `start` is a network to go on from.
    """
    out, recipe = Path(out), RECIPES[parse(Size, preset)]
    FORMAT.check_replaceable(out)
    recipe = replace(recipe, steps=steps or recipe.steps)
    torch.manual_seed(seed)
    size = replace(recipe.architecture, d_vectors=d_vectors)
    network = load_network(Path(start)) if start else Network(size)
    if network.size != size:
        raise UsageError(f"{start} was trained with another --preset or --d-vectors")
    pairs = pair_up(sources := read_corpus(source), read_speaker(target))
    if len(pairs) < len(sources):
        logger.warning("%d sources have no target, and are left out", len(sources) - len(pairs))
    said = sorted({target for _, target in pairs}, key=str)
    count = min(MAX_VALIDATED, len(said) // PAIRS_FOR_EACH_VALIDATED)
    held = {said[index] for index in np.random.default_rng(seed).permutation(len(said))[:count]}
    more = read_speaker(pretrain)
    alone: list[Sound] = [sound for sound in more or said if sound not in held] or said

    accelerator = make_accelerator()
    with accelerator.main_process_first():
        library = Library(out.with_name("vtn-features"), size, ModelStore.at(models))
        examples = library.pairs([*pairs, *((s, s) for s in alone)], stage(progress, 0, 0.2))
    copies, parts = examples[len(pairs) :], (list[Example](), list[Example]())  # trained, validated
    for example, (_, sound) in zip(examples, pairs, strict=False):
        parts[sound in held].append(example)
    # Copying the target's other sentences keeps a few pairs from being learned by heart.
    stages = [Stage("pairs", recipe.steps, [parts[0], copies] if more else [parts[0]])]
    if not start:
        _describe_data(network, examples)
        stages = _pretraining(copies, alone, round(PRETRAINING_SHARE * recipe.steps)) + stages
    job = repr((recipe, seed, start and network.position_scale.item(), _names(examples)))
    run = out.with_name(f"{out.name}.run")
    fit(
        network,
        stages,
        parts[1] or parts[0][:1],
        recipe,
        seed,
        run,
        job,
        accelerator,
        stage(progress, 0.2, 1),
    )
    if accelerator.is_main_process:
        save_network(network, out)
        (run / "checkpoint").unlink(missing_ok=True)


def _pretraining(copies: Sequence[Example], sounds: Sequence[Sound], steps: int) -> list[Stage]:
    if not (texts := list(filter(None, map(as_text, copies, sounds)))):
        return [Stage("autoencoder", 2 * steps, [copies])]
    return [Stage("text", steps, [texts]), Stage("autoencoder", steps, [copies], "speech_encoder")]


def _describe_data(network: Network, examples: Sequence[Example]) -> None:
    mels = np.concatenate([load(each.mels) for each in examples[:: 1 + len(examples) // 200]])
    network.mel_scale[:] = torch.from_numpy(np.array([mels.mean(axis=0), mels.std(axis=0) + 0.1]))
    speakers = np.array([example.speaker for example in examples])
    network.speaker_axes[:] = torch.from_numpy(principal_axes(speakers))


def _names(examples: Sequence[Example]) -> list[str]:
    return [Path(str(each.source)).name + each.mels.name for each in examples]
