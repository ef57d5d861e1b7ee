"""SciPy's least_squares with an analytic Jacobian, on real and imaginary parts."""

import numpy as np
from scipy import optimize  # type: ignore[import-untyped,import-not-found,unused-ignore]

from common import Array, Problem, Stopwatch, main


def train(problem: Problem, watch: Stopwatch) -> None:
    dtype = problem.start.dtype

    def residuals(parts: Array) -> Array:
        return problem.residuals(parts.view(dtype)).view(np.float64)

    def jacobian(parts: Array) -> Array:
        j = problem.jacobian(parts.view(dtype), problem.x)
        if not np.iscomplexobj(j):
            return j
        rows = np.empty((len(j), 2, j.shape[1]), dtype)
        np.conjugate(j, out=rows[:, 0])
        np.multiply(rows[:, 0], 1j, out=rows[:, 1])
        return rows.view(np.float64).reshape(2 * len(j), -1)

    def check(parts: Array) -> None:
        watch.check(parts.view(dtype))

    start = problem.start.view(np.float64)
    optimize.least_squares(residuals, start, jacobian, ftol=1e-15, gtol=1e-15, callback=check)


if __name__ == "__main__":
    main(train)
