"""100 simulated listeners answer at once on loopback, and the server is killed midway.

    python benchmarks/listeners.py MANIFEST OUTPUTS WORK_FOLDER [--pause SECONDS]

Each fetches its clips, waits about `--pause` seconds, and answers at random. The answers are stored
as simulated, and are no listening results.
"""

import argparse
import http.client
import json
import random
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np

import accentor
from accentor.study.store import Store

LISTENERS, TRIALS = 100, 20


def start(study, port):
    command = [sys.executable, "-m", "accentor", "study", "serve", study, "--port", str(port)]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    next(line for line in server.stdout if line.startswith("Organiser"))
    return server


def take_part(listener, port, pause, acknowledged, waits):
    chance = random.Random(listener.number)
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)

    def ask(path, body=None):
        """The reply, and how long the attempt that succeeded took."""
        while True:
            try:
                began, method = time.perf_counter(), "POST" if body else "GET"
                sent = body and json.dumps(body).encode(), {"Content-Type": "application/json"}
                connection.request(method, f"/listen/{listener.token}/{path}", *sent)
                response = connection.getresponse()
                content = response.read()
                assert response.status == 200, content
                return content, time.perf_counter() - began
            except (OSError, http.client.HTTPException):
                connection.close()
                time.sleep(chance.uniform(0.2, 1))

    state = json.loads(ask("consent", {"native": True, "familiar": True, "simulated": True})[0])
    while state["step"] == "trial":
        position = state["answered"]
        for player in range(len(state["players"])):
            ask(f"clips/{position}/{player}")
        time.sleep(chance.uniform(0, 2 * pause))
        scores = tuple(chance.choice(each["choices"])[0] for each in state["questions"])
        reply, seconds = ask(f"answers/{position}", {"scores": scores})
        acknowledged.append((listener.number, position, scores))
        waits.append(seconds)
        state = json.loads(reply)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("manifest", "outputs", "study"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--pause", type=float, default=1)
    args = parser.parse_args()
    settings = {"preset": "rating", "listeners": LISTENERS, "trials": TRIALS, "checks": 0}
    config = accentor.make_config(recordings=args.manifest, systems=[args.outputs], **settings)
    accentor.create_study(config, args.study)
    with closing(Store(args.study)) as store:
        listeners = store.listeners()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    acknowledged, waits, server = [], [], start(args.study, port)
    with ThreadPoolExecutor(LISTENERS) as pool:
        shared = port, args.pause, acknowledged, waits
        jobs = [pool.submit(take_part, listener, *shared) for listener in listeners]
        while len(acknowledged) < LISTENERS * TRIALS / 2 and not all(job.done() for job in jobs):
            time.sleep(0.01)
        server.kill()
        server.wait()
        server = start(args.study, port)
    server.kill()
    for job in jobs:
        job.result()

    with closing(Store(args.study)) as store:
        stored = [(r.listener, r.trial.position, r.answer.scores) for r in store.responses()]
    lost, doubled = len(set(acknowledged) - set(stored)), len(stored) - len(set(stored))
    print(f"Simulated: {len(acknowledged)} acknowledged, {len(stored)} stored")
    print(f"{lost} lost, {doubled} counted twice")
    median, high = 1000 * np.percentile(waits, [50, 95])
    print(f"Acknowledged in {median:.0f} ms (median), {high:.0f} ms (95th percentile)")


if __name__ == "__main__":
    main()
