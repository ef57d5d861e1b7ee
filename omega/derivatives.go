package omega

import (
	"slices"

	"github.com/rootbox-dev/rootbox/poly"
)

// A jet is a unit's value with its derivatives by the Hessian's weights. The
// second derivatives are a lower triangle, row after row, and may be left out.
type jet struct {
	value         poly.Poly
	first, second []poly.Poly
}

func triangle(i, k int) int { return max(i, k)*(max(i, k)+1)/2 + min(i, k) }

// derivatives are those of a network whose weights are polynomials in real
// variables, so that conjugation acts on the coefficients alone.
type derivatives struct {
	*calculator
	weights   int
	real      bool
	share     poly.Number // 1/N
	residuals []poly.Poly
	jacobian  matrix
	bend      []poly.Poly // Σ r·conj(∇²y), as a triangle
}

// differentiate goes forward through the network, to first or second order.
func (h Hessian) differentiate(c *calculator, weights []poly.Poly, second bool) *derivatives {
	set := h.Problem.Train
	from, to := h.Problem.Net.Span(h.Layer)
	d := &derivatives{calculator: c, weights: to - from, real: h.Problem.Real, share: poly.Frac(1, int64(set.Len()))}
	if second {
		d.bend = make([]poly.Poly, triangle(d.weights, 0))
	}
	for t := 0; t < set.Len() && c.err == nil; t++ {
		in, out := set.Exact(t)
		var x []jet
		for _, value := range c.constants(in) {
			x = append(x, jet{value: value})
		}
		for l := range h.Problem.Net.Layers {
			x = d.layer(h, l, weights, x)
		}
		for i, y := range x {
			r := c.Sub(y.value, c.Const(out[i]))
			d.residuals, d.jacobian = append(d.residuals, r), append(d.jacobian, y.first)
			for k, p := range y.second {
				c.addProduct(&d.bend[k], r, conj(p))
			}
		}
	}
	return d
}

// layer returns the jets of layer l's units, given those of its inputs.
func (d *derivatives) layer(h Hessian, l int, weights []poly.Poly, in []jet) []jet {
	net := h.Problem.Net
	from, _ := net.Span(h.Layer)
	if net.Layers[l].Bias {
		in = append(in, jet{value: d.Const(poly.Int(1))})
	}
	a := net.Layers[l].Activation
	coefs := [3][]poly.Number{a.Derivative(0), a.Derivative(1), a.Derivative(2)}
	out := make([]jet, net.Layers[l].Units)
	for u := 0; u < len(out) && d.spend(stepCost*float64(len(in)*(d.weights+len(d.bend))+1)/16); u++ {
		z := jet{first: make([]poly.Poly, d.weights), second: make([]poly.Poly, len(d.bend))}
		for i, x := range in {
			index := net.Index(l, u, i)
			d.addTerm(&z, weights[index], index-from, x)
		}
		out[u] = d.activate(coefs, z)
	}
	return out
}

// addTerm adds w·x to z, where w is the Hessian's weight k, if it has one.
func (d *derivatives) addTerm(z *jet, w poly.Poly, k int, x jet) {
	d.addProduct(&z.value, w, x.value)
	for i, p := range x.first {
		d.addProduct(&z.first[i], w, p)
	}
	for i, p := range x.second {
		d.addProduct(&z.second[i], w, p)
	}
	if k < 0 || k >= d.weights {
		return
	}
	z.first[k] = d.Add(z.first[k], x.value)
	for i := 0; i < len(x.first) && d.bend != nil; i++ { // x does not depend on w, so i ≠ k.
		z.second[triangle(i, k)] = d.Add(z.second[triangle(i, k)], x.first[i])
	}
}

// activate applies the chain rule, given the coefficients of g, g′ and g″. It
// overwrites z.
func (d *derivatives) activate(coefs [3][]poly.Number, z jet) jet {
	slope := d.compose(coefs[1], z.value)
	if d.bend != nil {
		bend := d.compose(coefs[2], z.value)
		for i, p := range z.first {
			p = d.mul(bend, p)
			for k, q := range z.first[:i+1] {
				entry := &z.second[triangle(i, k)]
				*entry = d.mul(slope, *entry)
				d.addProduct(entry, p, q)
			}
		}
	}
	for i, p := range z.first {
		z.first[i] = d.mul(slope, p)
	}
	z.value = d.compose(coefs[0], z.value)
	return z
}

// equations returns J and r, for real weights with the imaginary parts as more rows.
func (d *derivatives) equations() (j matrix, r []poly.Poly) {
	if !d.real {
		return d.jacobian, d.residuals
	}
	n := len(d.jacobian)
	j = make(matrix, 2*n)
	for i, row := range d.jacobian {
		j[i], j[n+i] = parts(row)
	}
	return j, slices.Concat(parts(d.residuals))
}

// full returns H_cc in real coordinates, which keep its determinant: by the
// weights' real parts, and then by their imaginary parts if they have any.
func (d *derivatives) full() matrix {
	if d.err != nil {
		return nil
	}
	n := d.weights
	h := make(matrix, 2*n)
	for i, row := range d.gram(d.jacobian.transpose(), d.share) { // conj(A)
		sum, difference := make([]poly.Poly, n), make([]poly.Poly, n)
		for k, a := range row {
			b := d.Scale(d.bend[triangle(i, k)], d.share)
			sum[k], difference[k] = d.Add(conj(a), b), d.Sub(a, conj(b))
		}
		sumRe, sumIm := parts(sum)
		differenceRe, differenceIm := parts(difference)
		if h[i], h[n+i] = sumRe, slices.Concat(sumIm, differenceRe); !d.real {
			h[i] = append(h[i], differenceIm...)
		}
	}
	if d.real {
		return h[:n]
	}
	return h
}

// realGradient returns G in the coordinates of full.
func (d *derivatives) realGradient() []poly.Poly {
	g := make([]poly.Poly, d.weights)
	for t, row := range d.jacobian {
		for i, p := range row {
			d.addProduct(&g[i], conj(p), d.Scale(d.residuals[t], d.share))
		}
	}
	re, im := parts(g)
	if d.real {
		return re
	}
	return append(re, im...)
}

// candidates returns the matrix among whose rows a shape chooses.
func (d *derivatives) candidates(full bool) matrix {
	if full {
		return d.full()
	}
	j, _ := d.equations()
	return j
}
