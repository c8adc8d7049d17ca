"""Every timing on the performance page, one part after another: python -m benchmarks [PART…]."""

import subprocess
import sys

PARTS = [
    "player",
    "kernel",
    "fit",
    "scaling",
    "interrupts",
    "drawing",
    "tables",
    "course",
    "start",
    "grading",
]

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"There is no part {min(unknown)!r}. Choose from: {', '.join(PARTS)}.")
    for part in sys.argv[1:] or PARTS:
        print(f"\n## {part}", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{part}"], check=True)
