"""Traces a PyTorch training loop with Isobar, PyTorch's profiler and Nsight Systems, and compares kernels and cost.

It needs a GPU and PyTorch:  python3 tests/peers/pytorch_peer.py build/release/bin/isobar
"""

import collections
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

STEPS = 500


def train(result, kineto_trace=None):
    import torch

    def loop():
        torch.manual_seed(0)
        layer = torch.nn.TransformerEncoderLayer(512, 8, batch_first=True, device="cuda")
        model = torch.nn.TransformerEncoder(layer, 4)
        optimiser = torch.optim.AdamW(model.parameters())
        batch = torch.randn(16, 128, 512, device="cuda")
        for step in range(STEPS + 20):
            if step == 20:
                torch.cuda.synchronize()
                start = time.perf_counter()
            optimiser.zero_grad()
            model(batch).square().mean().backward()
            optimiser.step()
        torch.cuda.synchronize()
        Path(result).write_text(str(time.perf_counter() - start))

    if not kineto_trace:
        return loop()
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        loop()
    profile.export_chrome_trace(kineto_trace)


def seconds(prefix, *arguments):
    with tempfile.NamedTemporaryFile("r") as result:
        subprocess.run([*prefix, sys.executable, __file__, "train", result.name, *arguments], check=not prefix)
        return float(result.read())


def compare(isobar, folder):
    ways = {"untraced": [], "Isobar": [isobar, "trace", "--force", "-o", f"{folder}/a.isobar", "--"]}
    if shutil.which("nsys"):
        ways["Nsight Systems"] = ["nsys", "profile", "-t", "cuda,nvtx", "-s", "none", "--cpuctxsw", "none", "-f", "true", "-o", f"{folder}/n"]
    times = collections.defaultdict(list)
    for _ in range(3):
        for name, prefix in ways.items():
            times[name].append(seconds(prefix))
    for name, taken in times.items():
        print(f"{name}: {100 * (statistics.median(taken) / statistics.median(times['untraced']) - 1):+.1f}%", taken)

    seconds([], f"{folder}/k.json")
    events = json.loads(Path(folder, "k.json").read_text())["traceEvents"]
    theirs = collections.Counter(event["name"] for event in events if event.get("cat") == "kernel")
    summary = json.loads(subprocess.check_output([isobar, "stats", f"{folder}/a.isobar", "--json"]))
    ours = collections.Counter({kernel["name"]: kernel["count"] for kernel in summary["top"]})
    print(f"{ours.total()} launches beside PyTorch's {theirs.total()}; {summary['records_lost']} records lost")
    assert theirs and ours == theirs, (ours - theirs, theirs - ours)


if __name__ == "__main__":
    if sys.argv[1] == "train":
        train(*sys.argv[2:])
    else:
        with tempfile.TemporaryDirectory() as scratch:
            compare(sys.argv[1], scratch)
