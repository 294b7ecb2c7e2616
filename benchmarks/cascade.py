"""The baseline: faster-whisper (small, int8, greedy), then Piper. It checks and times nothing.

python benchmarks/cascade.py MANIFEST OUT
"""

import sys
import wave
from pathlib import Path

from faster_whisper import WhisperModel
from planted import piper_voice

from accentor import Device
from accentor.corpus import read_manifest
from accentor.listen.whisper import prepare_whisper
from accentor.models import ModelStore


def main():
    manifest, out = map(Path, sys.argv[1:])
    out.mkdir(parents=True, exist_ok=True)
    folder = prepare_whisper("openai/whisper-small", ModelStore(), Device.CUDA)  # CTranslate2's
    whisper, voice = WhisperModel(str(folder), "cpu", compute_type="int8"), piper_voice("ljspeech")
    for number, entry in enumerate(read_manifest(manifest)):
        samples = entry.read().samples  # its own reader fails with PyAV 19
        parts, _ = whisper.transcribe(samples, "en", beam_size=1, without_timestamps=True)
        with wave.open(str(out / f"{number}.wav"), "wb") as file:
            voice.synthesize_wav(" ".join(part.text for part in parts) or "uh", file)


if __name__ == "__main__":
    main()
