"""What the peer trainers share: the problem, its derivatives and the stopwatch.

rootbench calls each as: PEER.py FOLDER TARGET_DB BUDGET_SECONDS. The folder holds
start.npz, a model with the initial weights, and the samples as .npy files.
"""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def horner(coefs: Array, z: Array) -> Array:
    """Return the polynomial's values, with one temporary array."""
    y = np.full_like(z, coefs[-1])
    for c in coefs[-2::-1]:
        y *= z
        if c:
            y += c
    return y


VALUES: dict[str, Callable[[Array], Array]] = {
    "linear": lambda z: z,
    "tanh": np.tanh,
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "sech": lambda z: 1 / np.cosh(z),
    "exp": np.exp,
}
SLOPES: dict[str, Callable[[Array, Array], Array]] = {
    "linear": lambda z, _: np.ones_like(z),
    "tanh": lambda _, y: 1 - y * y,
    "sigmoid": lambda _, y: y * (1 - y),
    "sech": lambda z, y: -y * np.tanh(z),
    "exp": lambda _, y: y,
}


@dataclass
class Layer:
    """A layer whose weights are a matrix with any bias as its last column."""

    span: slice
    units: int
    bias: bool
    activation: str
    coefs: Array  # of a polynomial activation

    def matrix(self, w: Array) -> Array:
        return w[self.span].reshape(self.units, -1)

    def value(self, z: Array) -> Array:
        named = VALUES.get(self.activation)
        return named(z) if named else horner(self.coefs, z)

    def slope(self, z: Array, y: Array) -> Array:
        named = SLOPES.get(self.activation)
        return named(z, y) if named else horner(np.polynomial.polynomial.polyder(self.coefs), z)


class Problem:
    """A network, its start and its samples: all real, or all complex."""

    def __init__(self, folder: Path) -> None:
        self.x, self.d, self.test_x, self.test_d = (
            np.load(folder / f"{name}.npy") for name in ("x", "d", "test_x", "test_d")
        )
        saved = np.load(folder / "start.npz")
        self.layers: list[Layer] = []
        start: list[complex] = []
        for k, spec in enumerate(json.loads(saved["model.json"])["layers"], 1):
            w = np.c_[saved[f"w{k}"], saved[f"b{k}"]] if spec["bias"] else saved[f"w{k}"]
            span = slice(len(start), len(start) + w.size)
            coefs = saved.get(f"p{k}", np.zeros(0))
            self.layers.append(Layer(span, len(w), spec["bias"], spec["activation"], coefs))
            start.extend(w.ravel())
        self.start = np.array(start)

    def forward(self, w: Array, x: Array) -> tuple[list[Array], list[Array]]:
        """Return each layer's sums, and the inputs followed by each layer's values."""
        sums, values = [], [x]
        for layer in self.layers:
            m = layer.matrix(w)
            z = values[-1] @ m[:, : values[-1].shape[1]].T
            if layer.bias:
                z += m[:, -1]
            sums.append(z)
            values.append(layer.value(z))
        return sums, values

    def residuals(self, w: Array) -> Array:
        r: Array = self.forward(w, self.x)[1][-1] - self.d
        return r.ravel()

    def jacobian(self, w: Array, x: Array) -> Array:
        """Return the outputs' derivatives, a row for each output of each sample."""
        sums, values = self.forward(w, x)
        outputs = self.layers[-1].units
        j = np.empty((len(x), outputs, len(w)), w.dtype)
        delta = np.eye(outputs)[None]
        for k, layer in reversed(list(enumerate(self.layers))):
            delta = delta * layer.slope(sums[k], values[k + 1])[:, None]
            fan_in = values[k].shape[1]
            part = j[:, :, layer.span].reshape(len(x), outputs, layer.units, -1)
            np.multiply(delta[..., None], values[k][:, None, None], out=part[..., :fan_in])
            if layer.bias:
                part[..., fan_in] = delta
            if k > 0:
                delta = np.tensordot(delta, layer.matrix(w)[:, :fan_in], 1)
        return j.reshape(-1, len(w))

    def test_nmse_db(self, w: Array) -> float:
        r = self.forward(w, self.test_x)[1][-1] - self.test_d
        return float(20 * np.log10(np.linalg.norm(r) / np.linalg.norm(self.test_d)))


class FinishedError(Exception):
    """Ends a run that has reached its target or spent its time."""


class Stopwatch:
    """Times a run, without the checks of the test error."""

    def __init__(self, problem: Problem, target_db: float, budget: float) -> None:
        self.problem, self.target_db, self.budget = problem, target_db, budget
        self.seconds, self.iterations, self.reached = 0.0, 0, False
        self.resumed = time.perf_counter()

    def check(self, w: Array) -> None:
        """Take the weights after an iteration, and raise FinishedError to stop."""
        self.seconds += time.perf_counter() - self.resumed
        self.iterations += 1
        self.reached = self.problem.test_nmse_db(w) <= self.target_db
        if self.reached or self.seconds > self.budget:
            raise FinishedError
        self.resumed = time.perf_counter()


def main(train: Callable[[Problem, Stopwatch], None]) -> None:
    """Run a trainer, after one iteration that warms up its libraries, and print JSON."""
    folder, target_db, budget = sys.argv[1:]
    problem = Problem(Path(folder))
    for seconds in (0.0, float(budget)):
        watch = Stopwatch(problem, float(target_db), seconds)
        try:
            train(problem, watch)
        except FinishedError:
            continue
    report = {"seconds": watch.seconds, "iterations": watch.iterations, "reached": watch.reached}
    print(json.dumps(report))
