"""How time and memory grow, for every operator and signature and for the commands on files."""

import json
import re
import shutil
import statistics
import subprocess
from heapq import nlargest
from pathlib import Path
from typing import Iterator

from measure import Cost, print_head, print_row, run_once

# {n} is the extent that grows. The shapes are unlike the models', on which the code was tuned.
IMAGE = "x=1x{n}x131x61"
TENSORS = {
    "conv2d": IMAGE + " w=23x3x2x61 bias=23",
    "deconv2d": IMAGE + " w=13x2x3x61 stride=2,1",
    "depthwise_conv2d": IMAGE + " w=3x3x61",
    "fully_connected": "x={n}00x83 w=37x83",
    "matmul": "x={n}x101x83 y=83x37",
    "bias_add": IMAGE + " bias=61",
    "batch_norm": IMAGE + " mean=61 variance=61",
    "transpose": IMAGE + " perm=0,3,1,2",
    "pad": IMAGE + " before=0,1,1,0 after=0,2,0,1",
    "channel_shuffle": IMAGE + " groups=61",
    **{f"reduce_{kind}": IMAGE + " axes=1 data=exact" for kind in ("sum", "mean", "max")},
}
# For these the reference itself is the backend.
NOT_IN_SIMD = ("reduce_", "copy ", "transpose ", "pad ", "channel_shuffle ")
SLOWEST_SHOWN = 3


def every_line(assay: str) -> Iterator[str]:
    listing = subprocess.run([assay, "list", "ops"], capture_output=True, text=True, check=True).stdout
    for op, signatures, names in re.findall(r"^(\w+) .*\n +types +(.*)\n +tensors +(.*)", listing, re.MULTILINE):
        tensors = TENSORS.get(op, IMAGE + (" y=1x{n}x131x61" if names == "x y" else ""))
        for signature in signatures.split():
            inputs, _, out = signature.partition("->")
            first, _, second = inputs.partition(",")
            keys = f" {'w' if ' w=' in tensors else 'y'}.type={second}" if second else ""
            yield f"{op} {first} {tensors}{keys}" + (f" out.type={out}" if out else "")


def time_operators(assay: str, scratch: Path) -> None:
    results = scratch / "results.json"
    mirror = str(Path(assay).parent / "tests/plugins/mirror.so")
    rows: dict[str, list[tuple[float, str]]] = {}
    for line in every_line(assay):
        backend = mirror if line.startswith(NOT_IN_SIMD) else "simd"
        command = [assay, "run", "-b", backend, "-j", "1", "-o", str(results), "--case"]
        small, large = (run_once([*command, line.format(n=n)], 1) for n in (50, 500))
        elements = json.loads(results.read_text())["cases"][0]["size"]
        figures = {
            "ns for each element of its tensors": large.cpu * 1e9 / elements,
            "time at ten times the size": large.cpu / small.cpu,
            "memory at ten times the size": large.megabytes / small.megabytes,
            # The peak is that of the host or the worker, so twice that covers both.
            "memory over 8 times the tensors in f32 and 64 MB": 2 * large.megabytes / (32 * elements / 2**20 + 64),
        }
        for title, figure in figures.items():
            rows.setdefault(title, []).append((figure, re.sub(r" \w+=[\d{][^ ]*", "", line)))
    print_head("every signature, at 4 million inputs", "median", "greatest")
    for title, named in rows.items():
        greatest = "; ".join(f"{figure:.3g} `{name}`" for figure, name in nlargest(SLOWEST_SHOWN, named))
        print_row(title, f"{statistics.median(figure for figure, _ in named):.3g}", greatest)


def command_costs(assay: str, scratch: Path, scale: int) -> dict[str, Cost]:
    """At a scale of 10, a tensor has 8 million elements and a selection is a tenth of `full`."""
    folder = scratch / "commands"
    folder.mkdir()

    def cost(words: str) -> Cost:
        return run_once([assay, *(word.replace("@", f"{folder}/") for word in words.split())], 2)

    line = f"add f32 x={scale}x800x1000 y=1000"
    listing = [assay, "list", "cases", "--shard", f"1/{100 // scale}"]
    (folder / "some.cases").write_bytes(subprocess.run(listing, capture_output=True, check=True).stdout)
    costs = {
        "ref": cost(f"ref {line} -o @out.npy"),
        "judge": cost(f"judge {line} --actual @out.npy"),
        "vectors": cost("vectors --cases @some.cases -o @bundle"),
    }
    (folder / "outputs").mkdir()
    for case in json.loads((folder / "bundle/manifest.json").read_text())["cases"]:
        shutil.copyfile(folder / "bundle" / case["tensors"]["out"]["file"], folder / f"outputs/{case['id']}.npy")
    costs["verify"] = cost("verify @bundle --outputs @outputs")
    for shard in (1, 2):
        cost(f"run --cases @some.cases --shard {shard}/2 -o @{shard}.json")
    costs["merge"] = cost("merge @1.json @2.json -o @all.json")
    costs["diff"] = cost("diff @all.json @all.json")
    costs["report"] = cost("report @all.json -o @site")
    shutil.rmtree(folder)
    return costs


def time_width(assay: str, scratch: Path) -> None:
    time_operators(assay, scratch)
    small, large = (command_costs(assay, scratch, scale) for scale in (1, 10))
    print_head("command", "small, s", "ten times that, s", "small, MB", "ten times that, MB")
    for name, cost in small.items():
        seconds = (f"{each.elapsed:.3f}" for each in (cost, large[name]))
        print_row(name, *seconds, f"{cost.megabytes:.0f}", f"{large[name].megabytes:.0f}")
    tiny = min(run_once([assay, "run", "--case", "relu f32 x=3"], 1).elapsed for _ in range(9))
    print_row("run, one tiny case", f"{tiny:.3f}", "", "", "")
