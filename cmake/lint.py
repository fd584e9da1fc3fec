"""Runs clang-format and clang-tidy over the project, skipping what has passed with the same content."""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "isobar-lint"


def project_sources() -> list[Path]:
    patterns = ["*.h", "*.cpp", "*.cu", "*.cuh"]
    listing = subprocess.check_output(["git", "ls-files", "-z", "-co", "--exclude-standard", *patterns], cwd=ROOT)
    return [path for name in listing.decode().split("\0") if (path := ROOT / name).is_file()]


def members(file: str) -> list[Path]:
    """The sources of one compilation, which may be a unity build's batch."""
    names = re.findall(r'#include "(.+)"', Path(file).read_text()) if "/Unity/" in file else [file]
    return [Path(name) for name in names]


def content_key(entry: dict[str, str], settings: bytes) -> str:
    """A hash of the command and of every project file that it reads, wherever the checkout lies."""
    words = shlex.split(entry["command"])
    output = words.index("-o")
    del words[output : output + 2]
    rule = subprocess.run([*words, "-MM"], cwd=entry["directory"], capture_output=True, text=True).stdout
    digest = hashlib.sha256(settings + entry["command"].replace(str(ROOT), "").encode())
    for name in [entry["file"], *shlex.split(rule.replace("\\\n", " "))[1:]]:
        digest.update(Path(entry["directory"], name).read_bytes().replace(bytes(ROOT), b""))
    return digest.hexdigest()


def tidy(entry: dict[str, str], settings: bytes) -> bool:
    stamp = CACHE / content_key(entry, settings)
    if stamp.exists():
        return True
    flags = [word for word in shlex.split(entry["command"])[1:] if word != entry["file"]]
    command = ["clang-tidy", "--quiet", entry["file"], "--", *flags, "-w"]
    result = subprocess.run(command, cwd=entry["directory"], capture_output=True, text=True)
    if result.returncode == 0:
        stamp.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a configured build folder")
    parser.add_argument("files", type=Path, nargs="*", help="check only these")
    parser.add_argument("--fix", action="store_true", help="rewrite the format instead of checking it")
    options = parser.parse_intermixed_args()

    sources = [path.resolve() for path in options.files] or project_sources()
    mode = ["-i"] if options.fix else ["--dry-run", "--Werror"]
    formatted = subprocess.run(["clang-format", *mode, *sources]).returncode == 0

    # clang-tidy 14 cannot parse CUDA 13. The .cu files only launch; their formulas are checked through the CPU build.
    commands = json.loads((options.build / "compile_commands.json").read_text())
    entries = {e["file"]: e for e in commands if any(p.suffix == ".cpp" and p in sources for p in members(e["file"]))}
    settings = subprocess.check_output(["clang-tidy", "--version"]).split(b"Host")[0]
    settings += (ROOT / ".clang-tidy").read_bytes()
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", os.cpu_count() or 1))) as pool:
        failures = list(pool.map(lambda entry: tidy(entry, settings), entries.values())).count(False)
    print(f"clang-format: {'clean' if formatted else 'FAILED'}; clang-tidy: {failures} of {len(entries)} batches failed")
    return 0 if formatted and failures == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
