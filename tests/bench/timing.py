"""What the benchmark scripts share."""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


def arguments(description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--reprise", type=lambda path: Path(path).resolve(), default=ROOT / "target/release/reprise")
    parser.add_argument("names", nargs="*", help="time only these")
    return parser.parse_args()


def timed(*command: object, **options) -> tuple[float, list[str]]:
    """Milliseconds, and the lines printed."""
    start = time.perf_counter()
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, timeout=600, **options)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed: {done.stderr.strip()[-600:]}")
    return (time.perf_counter() - start) * 1000, done.stdout.splitlines()


def summary(*command: object, **options) -> dict:
    return json.loads([line for line in timed(*command, **options)[1] if line.startswith("{")][-1])
