"""Run every `bench_NAME.py`, or those named, and print a Markdown table for each."""

import sys
from importlib import import_module
from pathlib import Path


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def main(names):
    known = sorted(path.stem[6:] for path in Path(__file__).parent.glob("bench_*.py"))
    if unknown := set(names) - set(known):
        sys.exit(f"No benchmark called {', '.join(unknown)}. Choose from: {', '.join(known)}.")
    for name in names or known:
        print(f"\n## {name}\n\n| Work | lessonlib | Peer | Ratio | Note |\n|---|---|---|---|---|")
        for work, ours, peer, note in import_module(f"benchmarks.bench_{name}").run():
            versus = f"{duration(peer)} | {peer / ours:.2f}x" if peer else " | "
            print(f"| {work} | {duration(ours)} | {versus} | {note} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
