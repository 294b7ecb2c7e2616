"""The training loop, on one device or several."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from time import monotonic

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs

from accentor.cores import usable_cores
from accentor.progress import Progress
from accentor.vtn.batches import collate, draw
from accentor.vtn.examples import Example
from accentor.vtn.network import Network
from accentor.vtn.presets import Recipe
from accentor.vtn.run import Log, resume, save_checkpoint

WARM_UP_SHARE, MAX_GRADIENT, POINTER_WEIGHT = 0.05, 1.0, 0.3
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


def make_accelerator() -> Accelerator:
    return Accelerator(
        mixed_precision="bf16" if _has_bfloat16() else None,
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
    )


def fit(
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
    """`job` stands for the data and the settings, which a checkpoint must share."""
    torch.set_num_threads(usable_cores(accelerator.num_processes))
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


def _has_bfloat16() -> bool:
    """In hardware, where it halves the time."""
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
