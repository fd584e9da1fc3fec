"""Tunes the transpose example with Kernel Tuner and with Isobar, from cold caches, and compares them.

Needs a GPU and `pip install kernel_tuner cuda-python`.  Usage: kernel_tuner_peer.py PATH/TO/isobar
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

scratch = tempfile.TemporaryDirectory()
os.environ.update(CUDA_CACHE_DISABLE="1", XDG_DATA_HOME=scratch.name, XDG_CACHE_HOME=scratch.name)

import numpy  # noqa: E402
from kernel_tuner import tune_kernel  # noqa: E402

isobar = Path(sys.argv[1]).resolve()
example = isobar.parent.parent / "share/isobar/kernels/transpose.toml"
description = tomllib.loads(example.read_text())
n = description["constants"]["n"]

start = time.perf_counter()
ours = json.loads(subprocess.check_output([isobar, "tune", "custom", example, "--exhaustive", "--json"]))
our_seconds = time.perf_counter() - start
our_times = {trial["shape"]: trial["time_us"] for trial in ours["trials"] if trial["outcome"] == "ok"}


def shape_of(config: dict) -> str:
    knobs = [f"{name}={config[name]}" for name in ("PAD", "TILE") if config[name] != description["tunables"][name][0]]
    return ",".join([f"{config['block_x']}x{config['block_y']}", *knobs])


matrix = numpy.arange(n * n, dtype=numpy.float32).reshape(n, n)
print(f"Isobar: {len(our_times)} configurations in {our_seconds:.2f} s, from command to exit")
# Checking every result, as Isobar does, and then without checks.
for answer in ([numpy.ascontiguousarray(matrix.T), None, None], None):
    start = time.perf_counter()
    results, _ = tune_kernel(
        "transpose",
        example.with_suffix(".cu").read_text(),
        (n, n),
        [numpy.zeros_like(matrix), matrix, numpy.int32(n)],
        description["tunables"],
        grid_div_x=["TILE"],
        grid_div_y=["TILE"],
        block_size_names=["block_x", "block_y", "block_z"],
        restrictions=description["restrictions"],
        answer=answer,
        lang="nvcuda",
        quiet=True,
    )
    seconds = time.perf_counter() - start
    timed = [result for result in results if isinstance(result.get("time"), float)]
    ratio = (len(our_times) / our_seconds) / (len(timed) / seconds)
    winner = shape_of(min(timed, key=lambda result: result["time"]))
    print(f"Kernel Tuner, {'checked' if answer else 'unchecked'}: {len(timed)} in {seconds:.2f} s; Isobar's rate is {ratio:.1f}x")
    print(f"  its winner {winner}: {our_times[winner]:.2f} us by Isobar's clock")
best = ours["best"]["transpose"]["shape"]
print(f"Isobar's winner {best}: {our_times[best]:.2f} us")
