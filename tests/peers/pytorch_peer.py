"""Traces a PyTorch training loop with Isobar, PyTorch's profiler and Nsight Systems, and compares kernels and cost.

It needs a GPU and PyTorch:  python3 tests/peers/pytorch_peer.py build/release/bin/isobar [OTHER_BUILD...]

The loop is bound by its launches, and a shared host's speed drifts by a tenth. So all the contenders start first, on the
same cores, and then take turns at a few steps each.
"""

import collections
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

STEPS = 10
TURNS = 30
COPIES = 3


def train(pipes, kineto_trace=None):
    import torch

    def loop():
        torch.manual_seed(0)
        layer = torch.nn.TransformerEncoderLayer(512, 8, batch_first=True, device="cuda")
        model = torch.nn.TransformerEncoder(layer, 4)
        optimiser = torch.optim.AdamW(model.parameters())
        batch = torch.randn(16, 128, 512, device="cuda")
        with open(pipes + ".go") as go, open(pipes + ".done", "w") as done:
            for _ in go:
                start = time.perf_counter()
                for _ in range(STEPS):
                    optimiser.zero_grad()
                    model(batch).square().mean().backward()
                    optimiser.step()
                torch.cuda.synchronize()
                print(time.perf_counter() - start, file=done, flush=True)

    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-4:])
    if not kineto_trace:
        return loop()
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        loop()
    profile.export_chrome_trace(kineto_trace)


def time_in_turns(jobs):
    """Each job is a name, where its files go, and the words before and after the loop's command."""
    processes = []
    for _, stem, before, after in jobs:
        os.mkfifo(stem + ".go")
        os.mkfifo(stem + ".done")
        processes.append(subprocess.Popen([*before, sys.executable, __file__, "train", stem, *after]))
    ends = [(name, open(stem + ".go", "w"), open(stem + ".done")) for name, stem, _, _ in jobs]
    times = collections.defaultdict(list)
    for turn in range(TURNS + 2):
        for name, go, done in ends:
            print(file=go, flush=True)
            seconds = float(done.readline())
            if turn >= 2:
                times[name].append(seconds)
    for _, go, _ in ends:
        go.close()
    for name, taken in times.items():
        slowing = [100 * (statistics.median(part) / statistics.median(times["untraced"]) - 1)
                   for part in [taken, *(taken[copy::COPIES] for copy in range(COPIES) if len(taken) > TURNS)]]
        print(f"{name}: {1e3 * statistics.median(taken) / STEPS:.2f} ms a step, {slowing[0]:+.1f}%; each process:",
              *(f"{one:+.1f}" for one in slowing[1:]), flush=True)
    for process in processes:
        process.wait()


def compare(builds, folder):
    jobs = [("PyTorch's profiler", f"{folder}/k", [], [f"{folder}/k.json"])]
    for copy in range(COPIES):
        stem = f"{folder}/{copy}"
        jobs.append(("untraced", stem, [], []))
        for number, isobar in enumerate(builds):
            jobs.append((isobar, f"{stem}-{number}", [isobar, "trace", "-o", f"{stem}-{number}.isobar", "--"], []))
        if shutil.which("nsys"):
            nsys = ["nsys", "profile", "-t", "cuda,nvtx", "-s", "none", "--cpuctxsw", "none", "-o", stem + "-n"]
            jobs.append(("Nsight Systems", stem + "-n", nsys, []))
    time_in_turns(jobs)

    events = json.loads(Path(folder, "k.json").read_text())["traceEvents"]
    theirs = collections.Counter(event["name"] for event in events if event.get("cat") == "kernel")
    for number, isobar in enumerate(builds):
        summary = json.loads(subprocess.check_output([isobar, "stats", f"{folder}/0-{number}.isobar", "--json"]))
        ours = collections.Counter({kernel["name"]: kernel["count"] for kernel in summary["top"]})
        print(f"{ours.total()} launches beside PyTorch's {theirs.total()}; {summary['records_lost']} records lost")
        assert theirs and ours == theirs, (ours - theirs, theirs - ours)


if __name__ == "__main__":
    if sys.argv[1] == "train":
        train(*sys.argv[2:])
    else:
        with tempfile.TemporaryDirectory() as scratch:
            compare(sys.argv[1:], scratch)
