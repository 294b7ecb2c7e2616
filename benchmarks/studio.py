"""Times the studio's first sound, then loads it with 20 clients and watches its memory. Linux.

python benchmarks/studio.py FIVE_SECOND_RECORDING SHORT_RECORDING
"""

import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np

CLIENTS, ROUNDS, REQUESTS = 20, 5, 100


def first_sound(client, audio, voice):
    start, fields = time.perf_counter(), {"voice": voice, "timing": "native", "reply": "stream"}
    with client.stream("POST", "/api/convert", files={"audio": audio}, data=fields) as response:
        times = [time.perf_counter() for line in response.iter_lines() if line.startswith('{"sen')]
    return times[0] - start


def measure(client, server, sentence, short, text):
    for voice in ("anonymous", "keep"):
        seconds = np.median([first_sound(client, sentence, voice) for _ in range(3)])
        print(f"{voice}: first sound after {seconds:.2f} s", flush=True)
    statuses, waits = Counter(), []

    def convert(_):
        """Until it is served."""
        fields = {"voice": "anonymous", "text": text, "reply": "json"}
        while True:
            response = client.post("/api/convert", files={"audio": short}, data=fields)
            statuses[response.status_code] += 1
            if response.status_code != 503:
                return
            waits.append(client.get("/").elapsed.total_seconds())
            time.sleep(1)

    for done in range(1, ROUNDS + 1):
        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(convert, range(REQUESTS)))
        memory = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]
        print(f"after {done * REQUESTS} conversions: {int(memory) / 1000:.0f} MB", flush=True)
    print(f"statuses {dict(statuses)}; the page in {1000 * np.percentile(waits, 95):.0f} ms (95%)")


def main():
    sentence, short = (Path(name).read_bytes() for name in sys.argv[1:3])
    command = [sys.executable, "-m", "accentor", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                heard = client.post("/api/convert", files={"audio": short}, data={"reply": "json"})
                text = " ".join(word["text"] for word in heard.json()["words"])
                measure(client, server, sentence, short, text)
        finally:
            server.kill()


if __name__ == "__main__":
    main()
