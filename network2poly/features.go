package network2poly

import (
	"slices"

	"github.com/rootbox-dev/rootbox/network"
	"github.com/rootbox-dev/rootbox/poly"
)

// maxFeatureDegree bounds the degree in the inputs that features follows.
const maxFeatureDegree = 256

// Features describe an output as a polynomial in the inputs x. Whatever the
// weights, it is offset plus a linear form in φ(x), the vector of all monomials
// of the listed degrees. So a linear relation among the samples' φ(x) holds
// among their outputs too.
type features struct {
	degrees []int // increasing
	offset  poly.Number
}

// featuresOf returns net's features, or false if their degree is too high.
func featuresOf(net *network.Net) (features, bool) {
	f := features{degrees: []int{1}}
	for _, layer := range net.Layers {
		sum := f.degrees
		if layer.Bias || !f.offset.IsZero() {
			sum = union(sum, []int{0})
		}
		if len(sum) > 0 && sum[len(sum)-1]*layer.Activation.Degree() > maxFeatureDegree {
			return f, false
		}
		coefs, power := layer.Activation.Coefficients(), []int{0}
		f = features{offset: coefs[0]}
		for _, c := range coefs[1:] {
			if power = sumset(power, sum); !c.IsZero() {
				f.degrees = union(f.degrees, power)
			}
		}
	}
	return f, true
}

func union(a, b []int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func sumset(a, b []int) (sums []int) {
	var seen [maxFeatureDegree + 1]bool
	for _, x := range a {
		for _, y := range b {
			seen[x+y] = true
		}
	}
	for sum, found := range seen {
		if found {
			sums = append(sums, sum)
		}
	}
	return sums
}

// count returns the length of φ.
func (f features) count(inputs int) (total float64) {
	for _, d := range f.degrees {
		total += poly.MonomialCount(float64(inputs-1), float64(d))
	}
	return total
}

// inner returns Σ (x·ȳ)ᵈ over the degrees: an inner product of φ(x) and φ(y)
// that gives every monomial a positive weight.
func (f features) inner(x, y []poly.Number) (sum poly.Number) {
	var dot poly.Number
	for i := range x {
		dot = dot.Add(x[i].Mul(y[i].Conj()))
	}
	power, at := poly.Int(1), 0
	for _, d := range f.degrees {
		for ; at < d; at++ {
			power = power.Mul(dot)
		}
		sum = sum.Add(power)
	}
	return sum
}

// A span is the exact Gram–Schmidt process on the features of some samples,
// with their targets carried along.
type span struct {
	features
	basis []spanVector
	// work counts the arithmetic done, in products of machine words.
	work float64
}

type spanVector struct {
	in      []poly.Number
	along   []poly.Number // coordinates on the orthogonal vectors before it
	square  poly.Number   // of the length of what is left
	targets []poly.Number // what is left of them
}

// add reports whether a sample's features lie in the span and, if so, by how
// much its targets miss the same relation. An independent sample joins the basis.
func (s *span) add(in, out []poly.Number) (dependent bool, miss []poly.Number) {
	v := spanVector{in: in, square: s.inner(in, in)}
	for _, target := range out {
		v.targets = append(v.targets, target.Sub(s.offset))
	}
	inners := make([]poly.Number, len(s.basis)) // with the orthogonal vectors
	for k, b := range s.basis {
		inners[k] = s.inner(in, b.in)
		for j, c := range b.along {
			inners[k] = inners[k].Sub(inners[j].Mul(c.Conj()))
		}
		c := inners[k].Quo(b.square)
		v.along, v.square = append(v.along, c), v.square.Sub(c.Mul(inners[k].Conj()))
		for i, target := range b.targets {
			v.targets[i] = v.targets[i].Sub(c.Mul(target))
		}
		words := float64(inners[k].BitLen()/64 + 6)
		s.work += float64(k+len(in)+len(out)) * words * words
	}
	if !v.square.IsZero() {
		s.basis = append(s.basis, v)
		return false, nil
	}
	return true, v.targets
}
