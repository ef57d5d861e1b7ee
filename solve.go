package rootbox

import (
	"context"

	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// Solve returns a proved box round each real root of sys, or under Complex
// round each root. A positive dimension is an answer, with no roots.
func Solve(ctx context.Context, sys poly.System, opt SolveOptions) (*Solution, error) {
	return nil, run.Undecidedf("no route is available")
}

// Count counts the roots of sys, and the real roots that meet all conditions.
func Count(ctx context.Context, sys poly.System, where []poly.Condition, opt SolveOptions) (*Solution, error) {
	return nil, run.Undecidedf("no route is available")
}
