"""The recipe: the decoder learns from text, the encoder to autoencode, and both from pairs."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic

import numpy as np
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs

from accentor.cores import usable_cores
from accentor.corpus import Inputs, read_corpus, read_speaker
from accentor.errors import UsageError
from accentor.models import ModelStore
from accentor.options import Size, parse
from accentor.progress import Progress, silent, stage
from accentor.vtn.batches import collate, draw
from accentor.vtn.examples import Example, Library, Sound, as_text, load, pair_up
from accentor.vtn.format import FORMAT
from accentor.vtn.model import load_network, save_network
from accentor.vtn.network import Network
from accentor.vtn.presets import RECIPES, Recipe
from accentor.vtn.run import Log, resume, save_checkpoint
from accentor.vtn.speakers import principal_axes

PRETRAINING_SHARE = 0.1  # of the steps, for each of its two stages
WARM_UP_SHARE, MAX_GRADIENT, POINTER_WEIGHT = 0.05, 1.0, 0.3
MAX_VALIDATED, PAIRS_FOR_EACH_VALIDATED = 16, 20
SECONDS_BETWEEN_CHECKPOINTS = 120

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Stage:
    name: str
    steps: int
    pools: Sequence[Sequence[Example]]
    """They take turns to give a batch."""
    only: str = ""
    """Weights whose names start otherwise are frozen."""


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

    accelerator = Accelerator(
        mixed_precision="bf16" if _has_bfloat16() else None,
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
    )
    with accelerator.main_process_first():
        library = Library(
            out.with_name("vtn-features"), size, ModelStore(Path(models) if models else None)
        )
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
    _fit(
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


def _has_bfloat16() -> bool:
    """In hardware, where it halves the time."""
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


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


def _fit(
    network: Network,
    stages: Sequence[Stage],
    validation: Sequence[Example],
    recipe: Recipe,
    seed: int,
    folder: Path,
    job: str,
    accelerator: Accelerator,
    progress: Progress,
) -> None:
    torch.set_num_threads(max(1, usable_cores() // accelerator.num_processes))
    job, checkpoint = hashlib.sha256(job.encode()).hexdigest(), folder / "checkpoint"
    network.to(accelerator.device).train()
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), fused=True)
    if done := resume(checkpoint, network, optimiser, job):
        logger.info("Going on from step %d", done)
    folder.mkdir(mode=0o700, exist_ok=True)
    log = Log(folder, done) if accelerator.is_main_process else None
    shared, saved = accelerator.prepare(network), monotonic()
    schedule = [(each, step) for each in stages for step in range(each.steps)]
    for total, (current, step) in enumerate(schedule[done:], start=done + 1):
        turn, pool = divmod(
            step * accelerator.num_processes + accelerator.process_index, len(current.pools)
        )
        torch.manual_seed(hash((seed, total, accelerator.process_index)) % 2**63)
        losses = shared(
            collate(draw(current.pools[pool], recipe.batch, seed, turn), accelerator.device)
        )
        accelerator.backward(losses[0] + losses[1] + POINTER_WEIGHT * losses[2])
        for name, weights in network.named_parameters():
            weights.grad = weights.grad if name.startswith(current.only) else None
        accelerator.clip_grad_norm_(network.parameters(), MAX_GRADIENT)
        share = (step + 1) / current.steps
        optimiser.param_groups[0]["lr"] = recipe.learning_rate * min(
            share / WARM_UP_SHARE, 1, 2.02 - 2 * share
        )
        optimiser.step()
        optimiser.zero_grad()
        if log:
            log.losses(current.name, losses, total)
            if monotonic() - saved > SECONDS_BETWEEN_CHECKPOINTS or step + 1 == current.steps:
                save_checkpoint(checkpoint, network, optimiser, total, job)
                log.validate(network, validation, total)
                saved = monotonic()
            progress(total / len(schedule))
    if log:
        log.close()
