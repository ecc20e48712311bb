"""Prints the tables of docs/speed.md."""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Callable

from measure import print_head, print_row, run_once, side_by_side
from width import time_width
from works import MODELS, all_works, benchdnn_words


def ratio_text(ratio: float, target: float) -> str:
    return f"{ratio:.2f}" + ("" if ratio >= target else " (missed)")


def beside_benchdnn(assay: str, peer: str, scratch: Path) -> None:
    print_head("work", "Assay, s", "benchdnn, s", "times sooner", "target")
    for work in all_works():
        cases = scratch / "work.cases"
        cases.write_text("\n".join(work.lines))
        runs = [([assay, "run", "-b", "onednn", "-j", "1", "--cases", str(cases)], 1)]
        if peer:
            (driver, *options), _ = benchdnn_words(work.lines[0])
            runs.append(([peer, driver, "--mode=C", *options, *(benchdnn_words(line)[1] for line in work.lines)], 1))
        own, *other = (cost.elapsed for cost in side_by_side(runs))
        beside = (f"{other[0]:.3f}", ratio_text(other[0] / own, work.target)) if other else ("", "")
        print_row(work.title, f"{own:.3f}", *beside, work.target)


def beside_brute_force(assay: str, peer: str) -> None:
    print_head("all 2^32 inputs", "Assay, CPU s", "math_brute_force, CPU s", "times sooner", "target")
    for op in ("tanh", "exp"):
        own = run_once([assay, "sweep", "-b", "opencl", "-j", "2", "--op", op, "--type", "f32"], 2).cpu
        other = run_once([peer, "-1", "-d", "-r", op], 2).cpu if peer else 0
        beside = (f"{other:.1f}", ratio_text(other / own, 3)) if peer else ("", "")
        print_row(op, f"{own:.1f}", *beside, 3)


def on_two_cores(assay: str) -> None:
    print_head("work on simd", "-j 1, s", "-j 2, s", "times sooner", "target")
    for title, selection in (
        ("the suite smoke", ["--suite", "smoke"]),
        ("the suite full", ["--suite", "full"]),
        ("one convolution, 8x56x56x256 by 256x3x3", ["--case", "conv2d f32 x=8x56x56x256 w=256x3x3x256"]),
    ):
        one, two = side_by_side([([assay, "run", "-j", str(jobs), *selection], jobs) for jobs in (1, 2)])
        print_row(title, f"{one.elapsed:.2f}", f"{two.elapsed:.2f}", ratio_text(one.elapsed / two.elapsed, 1.8), 1.8)


def beside_xnnpack(assay: str, scratch: Path) -> None:
    print_head("speed over XNNPACK's", "simd: mean (target 1)", "least (target 0.5)", "oneDNN: mean", "least")
    output = scratch / "speed.json"
    for model in sorted(MODELS.glob("*.cases")):
        backends = ["-b", "xnnpack", "-b", "simd", "-b", "onednn"]
        # A library that fails a case is not timed on it.
        run_once([assay, "bench", *backends, "--cases", str(model), "-o", str(output)], 1, (0, 1))
        simd, onednn = (other["speed"] for other in json.loads(output.read_text())["others"])
        own = ratio_text(simd["geometric_mean"], 1), ratio_text(simd["least"], 0.5)
        print_row(model.stem, *own, f"{onednn['geometric_mean']:.2f}", f"{onednn['least']:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--benchdnn", default="")
    parser.add_argument("--math-brute-force", default="")
    parser.add_argument("parts", nargs="*")
    arguments = parser.parse_intermixed_args()
    assay = str(arguments.build.resolve() / "assay")
    with tempfile.TemporaryDirectory(dir=arguments.build) as folder:
        scratch = Path(folder)
        parts: dict[str, Callable[[], None]] = {
            "benchdnn": lambda: beside_benchdnn(assay, arguments.benchdnn, scratch),
            "sweeps": lambda: beside_brute_force(assay, arguments.math_brute_force),
            "cores": lambda: on_two_cores(assay),
            "kernels": lambda: beside_xnnpack(assay, scratch),
            "width": lambda: time_width(assay, scratch),
        }
        if set(arguments.parts) - set(parts):
            parser.error(f"the parts are {' '.join(parts)}")
        for name in arguments.parts or parts:
            parts[name]()


if __name__ == "__main__":
    main()
