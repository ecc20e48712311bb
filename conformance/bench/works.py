"""The work that Assay and benchdnn both get: case lines, and the same problems in benchdnn's words."""

import itertools
import random
from dataclasses import dataclass
from pathlib import Path

MODELS = Path(__file__).parent / "models"
ACTIVATIONS = {"relu": "relu", "tanh": "tanh", "exp": "exp", "logistic": "logistic", "gelu": "gelu_erf"}


@dataclass(frozen=True)
class Work:
    title: str
    target: float
    lines: list[str]


def model_lines(model: str, op: str) -> list[str]:
    lines = (line.split("#")[0].strip() for line in (MODELS / f"{model}.cases").read_text().splitlines())
    return [line for line in lines if line.startswith(op + " ")]


def all_works() -> list[Work]:
    # No two tiny cases are alike, or benchdnn would reuse a primitive.
    draw = random.Random(0)
    convolutions = draw.sample(list(itertools.product(range(3, 10), range(1, 17), range(1, 17))), 500)
    products = draw.sample(list(itertools.product(range(1, 17), repeat=3)), 500)
    window = "x=1x112x112x64 window=3,3 stride=2,2 pad=1,1,1,1"
    return [
        Work("ResNet-50's convolutions, f32", 10, model_lines("resnet50", "conv2d")),
        Work("ResNet-50's convolutions, 8 bits", 10, model_lines("resnet50_int8", "conv2d")),
        Work("matmul, 1024 cubed", 10, ["matmul f32 x=1024x1024 y=1024x1024"]),
        *(Work(f"{op}, 2^24 elements", 4, [f"{op} f32 x=4096x4096"]) for op in ACTIVATIONS),
        Work("MobileNetV2's depthwise convolutions", 3, model_lines("mobilenet_v2", "depthwise_conv2d")),
        Work("its first one alone", 3, model_lines("mobilenet_v2", "depthwise_conv2d")[:1]),
        Work(
            "500 tiny convolutions",
            2,
            [f"conv2d f32 x=1x{n}x{n}x{i} w={o}x3x3x{i} bias={o}" for n, i, o in convolutions],
        ),
        Work("500 tiny matmuls", 2, [f"matmul f32 x={m}x{k} y={k}x{n}" for m, k, n in products]),
        Work("500 tiny tanh", 2, [f"tanh f32 x={n}" for n in range(1, 501)]),
        Work("max_pool, 112x112x64", 1.5, [f"max_pool f32 {window}"]),
        Work("avg_pool, 112x112x64", 1.5, [f"avg_pool f32 {window} exclude_pad=1"]),
        Work("softmax, 1024x1000", 1.5, ["softmax f32 x=1024x1000"]),
    ]


def numbers(text: str) -> list[int]:
    return [int(part) for part in text.replace(",", "x").split("x")]


def window_words(keys: dict[str, str], window: int) -> str:
    """Every image, window and stride here is square."""
    size = numbers(keys["x"])[1]
    stride = numbers(keys.get("stride", "1"))[0]
    before, after = numbers(keys.get("pad", "0,0"))[:2]
    return f"ih{size}oh{(size + before + after - window) // stride + 1}kh{window}sh{stride}ph{before}"


def benchdnn_words(line: str) -> tuple[list[str], str]:
    """The driver with its options, and the problem."""
    op, kind, *pairs = line.split()
    keys = {pair.split("=")[0]: pair.split("=")[1] for pair in pairs}
    channels = numbers(keys["x"])[-1]
    if op in ACTIVATIONS:
        return ["--eltwise", f"--alg={ACTIVATIONS[op]}", "--alpha=0", "--beta=0"], keys["x"]
    if op == "matmul":
        return ["--matmul"], f"{keys['x']}:{keys['y']}"
    if op == "softmax":
        return ["--softmax", "--axis=1"], keys["x"]
    if op.endswith("_pool"):
        options = ["--pool", "--dir=FWD_I", "--tag=axb", "--alg=" + ("max" if op == "max_pool" else "avg_np")]
        return options, f"mb1ic{channels}" + window_words(keys, numbers(keys["window"])[0])
    weights = numbers(keys["w"])
    groups, outputs = (channels, weights[2]) if op == "depthwise_conv2d" else (1, weights[0])
    options = ["--conv", "--cfg=" + ("f32" if kind == "f32" else "s8s8s8")]
    return options, f"g{groups}mb1ic{channels}oc{outputs}" + window_words(keys, weights[1])
