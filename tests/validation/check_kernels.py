"""Runs every built-in GPU kernel under compute-sanitizer's memcheck and racecheck.

It needs a GPU and the CUDA Toolkit:  python3 tests/validation/check_kernels.py build/release/bin/isobar [PATTERN]
"""

import concurrent.futures
import itertools
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

MODEL_RUNGS = ["first-port", "coalesced", "fused", "shared-memory", "registers", "tuned"]
FFT_RUNGS = ["dft", "radix-2", "stockham", "shared-memory", "conflict-free", "registers", "twiddles", "prebuilt"]
POINT_KERNELS = ["divergence", "vorticity", "cellLaplacian", "cornerLaplacian", "damping", "winds", "gradients", "edgeMomentum"]
WET_KERNELS = ["microphysics", "tracerProfile", "tracerLimits", "tracerUpdate"]
# Powers of two, smooth lengths, primes, and lengths that need two or three trips through memory.
LENGTHS = [2, 16, 97, 360, 1000, 1024, 4099, 16384, 65536, 100003, 1 << 20]
STAMPED = "--steps 1 --explain -o a.isobar --no-fields"  # The map of blocks has its own build of each kernel.


def model_runs():
    for rung in MODEL_RUNGS:
        yield f"--variant {rung}"
    for case in ["moist-baroclinic-wave", "held-suarez", "earth", "williamson-5"]:
        yield f"--case {case} -o a.isobar"
    for levels in [11, 60, 256]:
        yield f"--case moist-baroclinic-wave --levels {levels}"
    yield "--case earth --levels 41 --refine 40,0,2000,1"
    yield "--case moist-baroclinic-wave " + " ".join(f"--block {name}=2x16" for name in POINT_KERNELS + WET_KERNELS)
    yield "--case earth " + " ".join(f"--block {name}=2x16" for name in POINT_KERNELS)
    for cap in [96, 128]:
        yield f"--block columnSolve=128,max_registers={cap}"


def runs(examples):
    for precision in ["fp32", "fp64"]:
        model = f"run olam --backend cuda --precision {precision} --nxp 5"
        fft = f"run fft --backend cuda --precision {precision} --batch 3"
        yield from (f"{model} --steps 2 {rest}" for rest in model_runs())
        yield f"{model} --case moist-baroclinic-wave {STAMPED}"
        yield from (f"{fft} --steps 1 --size 256 --variant {rung}" for rung in FFT_RUNGS)
        yield from (f"{fft} --steps 1 --size {length}" for length in LENGTHS)
        yield from (f"{fft} --steps 1 --size {length} --variant prebuilt" for length in [8, 2048])
        yield from (f"{fft} --steps 1 --size 210 --transform {kind}" for kind in ["rfft", "irfft", "filter"])
        yield from (f"{fft} --steps 1 --size 48 --rows 31 --transform {kind}" for kind in ["ifft2", "rfft2", "filter2"])
        yield f"{fft} --size 1000 {STAMPED}"
    yield "run olam --backend cuda --nxp 5 --steps 2 --ranks 2"
    yield "run transfer --size 1 --work 2"
    yield "run transfer --size 1 --work 2 --memory mapped --steps 1"
    yield "tune olam --nxp 5 --kernel winds --budget 0.2 --no-store"
    yield from (f"run custom {example} --steps 1" for example in sorted(examples.glob("*.toml")))


def check(isobar, tool, run):
    with tempfile.TemporaryDirectory() as folder:
        sanitizer = ["compute-sanitizer", "--tool", tool, "--report-api-errors", "no"]
        done = subprocess.run([*sanitizer, "--error-exitcode", "9", isobar, *run.split()], cwd=folder, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=600)
    is_clean = done.returncode == 0 and re.search(r"SUMMARY: 0 (errors|hazards)", done.stdout)
    print("clean" if is_clean else "FAILED", tool, run, "" if is_clean else "\n" + done.stdout[-3000:], flush=True)
    return bool(is_clean)


if __name__ == "__main__":
    program = Path(sys.argv[1]).resolve()
    chosen = [run for run in runs(program.parent / "../share/isobar/kernels") if re.search("".join(sys.argv[2:]), run)]
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda job: check(program, job[1], job[0]), itertools.product(chosen, ["memcheck", "racecheck"])))
    print(f"{sum(results)} of {len(results)} checks are clean")
    sys.exit(not all(results))
