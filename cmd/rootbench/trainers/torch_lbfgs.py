"""PyTorch's L-BFGS with a strong Wolfe line search, on the whole set."""

from collections.abc import Callable

import torch  # type: ignore[import-not-found,unused-ignore]

from common import Layer, Problem, Stopwatch, main

ITERATIONS_PER_CHECK = 10
VALUES: dict[str, Callable[[torch.Tensor], torch.Tensor]] = {
    "linear": lambda z: z,
    "tanh": torch.tanh,
    "sigmoid": torch.sigmoid,
    "sech": lambda z: 1 / torch.cosh(z),
    "exp": torch.exp,
}


def activate(layer: Layer, z: torch.Tensor) -> torch.Tensor:
    """Apply the activation; a polynomial without even terms goes by z squared."""
    if layer.activation in VALUES:
        return VALUES[layer.activation](z)
    odd = len(layer.coefs) > 2 and not layer.coefs[::2].any()
    x, coefs = (z * z, layer.coefs[1::2].tolist()) if odd else (z, layer.coefs.tolist())
    y = coefs[-1]
    for c in reversed(coefs[:-1]):
        y = y * x + c if c else y * x
    return torch.mul(y, z) if odd else torch.as_tensor(y)


def train(problem: Problem, watch: Stopwatch) -> None:
    x, d = torch.from_numpy(problem.x), torch.from_numpy(problem.d)
    w = torch.tensor(problem.start, requires_grad=True)
    optimizer = torch.optim.LBFGS(
        [w],
        max_iter=ITERATIONS_PER_CHECK,
        max_eval=100 * ITERATIONS_PER_CHECK,
        tolerance_grad=0,
        tolerance_change=0,
        line_search_fn="strong_wolfe",
    )

    def closure() -> torch.Tensor:
        optimizer.zero_grad()
        y = x
        for layer in problem.layers:
            m = w[layer.span].reshape(layer.units, -1)
            y = activate(layer, torch.addmm(m[:, -1], y, m[:, :-1].T) if layer.bias else y @ m.T)
        r = (y - d).ravel()
        loss = torch.vdot(r, r).real
        torch.autograd.backward(loss)
        return loss

    while True:
        optimizer.step(closure)  # type: ignore[no-untyped-call,unused-ignore]
        watch.iterations += ITERATIONS_PER_CHECK - 1
        watch.check(w.detach().numpy())


if __name__ == "__main__":
    main(train)
