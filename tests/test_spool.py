"""Long sound, held in a temporary file."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sounds import STORY, recording, spoken

from accentor import Recording, spool


@given(st.lists(st.integers(0, 700), max_size=6))
def test_parts_come_back_whole_from_memory_or_disk(lengths):
    parts = [np.random.default_rng(n).standard_normal(n, np.float32) for n in lengths]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spool, "MAX_HELD_BYTES", 4000)
        patch.setattr(spool, "BLOCK_SAMPLES", 300)
        joined = spool.collect(parts)
        joined += 1
        read = [value for block in spool.blocks(joined) for value in block]
    assert read == [value for part in parts for value in part + 1]


def test_a_conversion_is_the_same_through_the_disk(converter, monkeypatch):
    held = converter.convert(recording(spoken(STORY)))
    monkeypatch.setattr(spool, "MAX_HELD_BYTES", 1000)
    spooled = converter.convert(Recording(spool.collect([spoken(STORY)])))
    assert spooled.script == held.script
    assert np.array_equal(spooled.samples, held.samples)


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="reads Linux's peak memory")
def test_an_hour_passes_through_without_being_held():
    code = """
import numpy as np
from accentor.spool import blocks, collect
hour = collect(np.ones(960_000, np.float32) for _ in range(60))
print(sum(float(block.sum()) for block in blocks(hour)), open("/proc/self/status").read())
"""
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert float(output.split()[0]) == 3600 * 16_000
    assert int(re.search(r"VmHWM:\s*(\d+) kB", output)[1]) < 160_000  # the hour is 230,000


def test_a_full_temporary_folder_is_named():
    pytest.importorskip("resource")
    code = """
import resource, numpy as np
from accentor import AccentorError, spool
resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
spool.MAX_HELD_BYTES = 1000
try: spool.collect([np.ones(500, np.float32)] * 3)
except AccentorError as error: print(error)
"""
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "cannot hold a long recording (File too large); set TMPDIR" in output
