"""End of speech to first sound when the built-in model decides, here and at an earlier commit."""

import io
import statistics
import subprocess
import tarfile
from pathlib import Path

from benchmarks import voice

ROUNDS = 3


def measure(commit: str, folder: Path) -> dict[str, float]:
    """They take turns, a call each, so that a change in the machine's pace falls on both."""
    archive = subprocess.run(["git", "archive", commit], cwd=voice.REPO, capture_output=True, check=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder / commit, filter="data")
    step, script = voice.TURNS["built-in model"]
    for words in script:
        voice.sound(words)
    waits: dict[str, list[float]] = {commit: [], "callpath": []}
    with voice.serving(folder / commit) as earlier, voice.serving() as ours:
        for round_ in range(1 + ROUNDS):  # In the first, the models load.
            for name, api in ((commit, earlier), ("callpath", ours)):
                found, _ = voice.measure(api, step, script if round_ else script[:1])
                waits[name] += found if round_ else []
    return {name: statistics.median(found) * 1000 for name, found in waits.items()}
