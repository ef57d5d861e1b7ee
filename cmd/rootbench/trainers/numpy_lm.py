"""Levenberg-Marquardt on NumPy and its BLAS, with Nielsen's rule for the damping."""

import numpy as np
from scipy import linalg  # type: ignore[import-untyped,import-not-found,unused-ignore]

from common import Array, Problem, Stopwatch, main

BLOCK_ROWS = 2048  # The Jacobian of one block stays in the cache.
MAX_DAMPING = 1e12


def normal_equations(problem: Problem, w: Array, r: Array) -> tuple[Array, Array]:
    """Return the upper triangle of J^H J, by rank-k updates, and J^H r."""
    update = linalg.get_blas_funcs("herk" if np.iscomplexobj(w) else "syrk", (w,))
    a, g = np.zeros((len(w), len(w)), w.dtype, order="F"), np.zeros_like(w)
    r = r.reshape(len(problem.x), -1)
    for first in range(0, len(problem.x), BLOCK_ROWS):
        rows = slice(first, first + BLOCK_ROWS)
        j = problem.jacobian(w, problem.x[rows])
        a = update(1.0, j.T, beta=1.0, c=a, overwrite_c=True)  # j.T needs no copy.
        g += r[rows].ravel().conj() @ j
    return a.conj(), g.conj()


def dot(x: Array, y: Array) -> float:
    return float(np.vdot(x, y).real)


def train(problem: Problem, watch: Stopwatch) -> None:
    w, damping = problem.start, 1e-3
    r = problem.residuals(w)
    while damping < MAX_DAMPING:
        a, g = normal_equations(problem, w, r)
        scale, growth = np.trace(a).real / len(w), 2
        while damping < MAX_DAMPING:
            shift = damping * scale
            v = -linalg.cho_solve(linalg.cho_factor(a + shift * np.eye(len(w))), g)
            trial = problem.residuals(w + v)
            share = (dot(r, r) - dot(trial, trial)) / dot(v, shift * v - g)
            if share > 0:
                w, r = w + v, trial
                damping = max(damping * max(0.1, 1 - (2 * share - 1) ** 3), 1e-12)
                break
            damping, growth = damping * growth, 2 * growth
        watch.check(w)


if __name__ == "__main__":
    main(train)
