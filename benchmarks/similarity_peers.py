"""Has copydetect and Dolos rank the pairs of a class, with several settings and measures each."""

import importlib
import itertools
import json
import subprocess
from collections import defaultdict
from pathlib import Path

from benchmarks.disguises import Files

Scores = dict[tuple[str, str], float]
COPYDETECT_NOISE = [25, 15, 50]  # the default comes first
DOLOS_OPTIONS: dict[str, dict[str, float]] = {
    "default": {},
    "k=12 w=4": {"kgramLength": 12, "kgramsInWindow": 4},
    "k=12 w=4 M=0.2": {"kgramLength": 12, "kgramsInWindow": 4, "maxFingerprintPercentage": 0.2},
    "k=23 w=1 M=0.2": {"kgramsInWindow": 1, "maxFingerprintPercentage": 0.2},
}


def write_joined(folder: Path, works: dict[str, Files], stubs: Files) -> None:
    """Both tools compare single files, so each submission's modules are joined into one."""
    for place, group in ("works", works), ("stub", {"stub": stubs}):
        (folder / place).mkdir(parents=True, exist_ok=True)
        for name, files in group.items():
            text = "\n\n".join(files[file] for file in sorted(files))
            (folder / place / f"{name}.py").write_text(text, encoding="utf-8")


def copydetect_scores(folder: Path) -> dict[str, Scores]:
    scores: dict[str, Scores] = defaultdict(dict)
    for noise in COPYDETECT_NOISE:
        detector = importlib.import_module("copydetect").CopyDetector(
            test_dirs=[str(folder / "works")],
            boilerplate_dirs=[str(folder / "stub")],
            extensions=["py"],
            noise_t=noise,
            guarantee_t=noise,
            silent=True,
        )
        detector.run()
        files = itertools.product(enumerate(detector.test_files), enumerate(detector.ref_files))
        for (row, first), (column, second) in files:
            if first < second:
                pair = Path(first).stem, Path(second).stem
                shares = detector.similarity_matrix[row, column]
                scores[f"noise={noise}, larger share"][pair] = max(shares)
                scores[f"noise={noise}, smaller share"][pair] = min(shares)
                scores[f"noise={noise}, tokens"][pair] = detector.token_overlap_matrix[row, column]
    return scores


def dolos_scores(folder: Path, installed_in: Path) -> dict[str, Scores]:
    scores: dict[str, Scores] = defaultdict(dict)
    files = map(str, [folder / "stub" / "stub.py", *sorted((folder / "works").iterdir())])
    script, paths = Path(__file__).with_name("dolos.mjs").read_bytes(), list(files)
    for label, options in DOLOS_OPTIONS.items():
        command = ["node", "--input-type=module", "-", json.dumps(options), *paths]
        rows = subprocess.check_output(command, input=script, cwd=installed_in)
        for first, second, measures in json.loads(rows):
            for measure, value in measures.items():
                scores[f"{label}, {measure}"][Path(first).stem, Path(second).stem] = value or 0
    return scores
