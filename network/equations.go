package network

import (
	"context"
	"maps"
	"slices"

	"github.com/rootbox-dev/rootbox/poly"
)

// A Part says how much of a complex equation is meant.
type Part uint8

// With real weights, an equation that is not real counts as two.
const (
	BothParts Part = iota
	RealPart
	ImagPart
)

// A Row is the equation that one output meets its target on one training sample.
type Row struct {
	Sample, Output int
	Part           Part
}

// Equations are some of a polynomial network's conditions for zero error: the
// rows, in the order of their samples, and then the constraints.
type Equations struct {
	Problem *Problem
	Rows    []Row
	// Constraints belong to the ring of the weights. For real weights they
	// have rational coefficients.
	Constraints []poly.Poly
}

// Pins hold some weights, by position, at exact values.
type Pins map[int]poly.Number

// Free returns, in order, the positions below n that are not pinned.
func (pins Pins) Free(n int) []int {
	free := make([]int, 0, n)
	for i := range n {
		if _, pinned := pins[i]; !pinned {
			free = append(free, i)
		}
	}
	return free
}

// With returns the union of two sets of pins, in which more has the last word.
func (pins Pins) With(more Pins) Pins {
	union := Pins{}
	maps.Copy(union, pins)
	maps.Copy(union, more)
	return union
}

// Equations returns all of p's equations.
func (p *Problem) Equations() Equations {
	eq := Equations{Problem: p, Constraints: p.Constraints.Polys}
	if p.Real {
		eq.Constraints = p.Constraints.RealParts().Polys
	}
	realNet := p.Net.IsReal()
	for s := range p.Train.Len() {
		parts := []Part{BothParts}
		if p.Real && !(realNet && p.Train.isRealSample(s)) {
			parts = []Part{RealPart, ImagPart}
		}
		for output := range p.Net.Outputs() {
			for _, part := range parts {
				eq.Rows = append(eq.Rows, Row{s, output, part})
			}
		}
	}
	return eq
}

func (s *Set) isRealSample(i int) bool {
	if !isReal(s.In.Row(i)) || !isReal(s.Out.Row(i)) {
		return false
	}
	in, out := s.Exact(i) // A tiny imaginary part rounds to 0.
	return !slices.ContainsFunc(slices.Concat(in, out), func(x poly.Number) bool { return !x.IsReal() })
}

// Len returns the number of equations.
func (eq Equations) Len() int { return len(eq.Rows) + len(eq.Constraints) }

// Select returns the equations at the given positions.
func (eq Equations) Select(positions []int) Equations {
	subset := Equations{Problem: eq.Problem}
	for _, i := range slices.Sorted(slices.Values(positions)) {
		if i < len(eq.Rows) {
			subset.Rows = append(subset.Rows, eq.Rows[i])
		} else {
			subset.Constraints = append(subset.Constraints, eq.Constraints[i-len(eq.Rows)])
		}
	}
	return subset
}

// Hold reports whether the exact weights w meet every equation exactly.
func (eq Equations) Hold(ctx context.Context, w []poly.Number) (bool, error) {
	for _, c := range eq.Constraints {
		if !eq.Problem.Constraints.Ring.Eval(c, w).IsZero() {
			return false, nil
		}
	}
	circuit := NewCircuit(eq.Problem.Net, Numbers{})
	var outputs, targets []poly.Number
	for i, row := range eq.Rows {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		if i == 0 || row.Sample != eq.Rows[i-1].Sample {
			var in []poly.Number
			in, targets = eq.Problem.Train.Exact(row.Sample)
			outputs = circuit.Forward(w, in)
		}
		r := outputs[row.Output].Sub(targets[row.Output])
		if row.Part != ImagPart && r.Re().Sign() != 0 || row.Part != RealPart && r.Im().Sign() != 0 {
			return false, nil
		}
	}
	return true, nil
}
