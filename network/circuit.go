package network

import "github.com/rootbox-dev/rootbox/poly"

// An Algebra is the arithmetic of a commutative ring, or an enclosure of it.
// Its methods leave their operands unchanged.
type Algebra[T any] interface {
	Number(x poly.Number) T
	Add(x, y T) T
	Mul(x, y T) T
	// Dot returns Σ x[i]·y[i], for slices of the same length.
	Dot(x, y []T) T
}

// A Circuit evaluates a polynomial network on one sample in any Algebra: balls,
// exact numbers or polynomials. It serves one goroutine.
type Circuit[T any] struct {
	net      *Net
	algebra  Algebra[T]
	one      T
	coefs    [][3][]T // of each layer's activation and its first two derivatives
	layers   []circuitLayer[T]
	byWeight []T
}

type circuitLayer[T any] struct {
	in          []T // the values read, then 1 if there is a bias
	sum, value  []T
	slope       []T
	pull, delta []T // a scalar's derivatives by value and by sum
}

// NewCircuit returns a circuit for net, whose activations are polynomials.
func NewCircuit[T any](net *Net, algebra Algebra[T]) *Circuit[T] {
	c := Circuit[T]{net: net, algebra: algebra, one: algebra.Number(poly.Int(1)), coefs: make([][3][]T, len(net.Layers))}
	for l, layer := range net.Layers {
		for order := range c.coefs[l] {
			c.coefs[l][order] = c.Numbers(layer.Activation.Derivative(order))
		}
	}
	return c.fork()
}

// fork returns a circuit with c's algebra and its own working space.
func (c *Circuit[T]) fork() *Circuit[T] {
	d := *c
	d.layers, d.byWeight = make([]circuitLayer[T], len(c.net.Layers)), nil
	for l, layer := range c.net.Layers {
		k, stride := layer.Units, c.net.Stride(l)
		space := make([]T, 5*k+stride)
		d.layers[l] = circuitLayer[T]{space[5*k:], space[:k], space[k : 2*k], space[2*k : 3*k], space[3*k : 4*k], space[4*k : 5*k]}
		d.layers[l].in[stride-1] = c.one
	}
	return &d
}

// Numbers returns x in the circuit's algebra.
func (c *Circuit[T]) Numbers(x []poly.Number) []T {
	values := make([]T, len(x))
	for i := range x {
		values[i] = c.algebra.Number(x[i])
	}
	return values
}

// Forward returns the outputs for one input. They are valid until the next call.
func (c *Circuit[T]) Forward(w, in []T) []T { return c.forward(w, 0, in) }

// ForwardFrom is Forward, given a layer's sums in place of the input.
func (c *Circuit[T]) ForwardFrom(w []T, layer int, sums []T) []T {
	values := c.layers[layer].value
	for u, z := range sums {
		values[u] = c.activation(layer, 0, z)
	}
	return c.forward(w, layer+1, values)
}

func (c *Circuit[T]) forward(w []T, first int, in []T) []T {
	for l := first; l < len(c.layers); l++ {
		s := &c.layers[l]
		copy(s.in, in)
		for u := range s.sum {
			s.sum[u] = c.algebra.Dot(w[c.net.Index(l, u, 0):][:len(s.in)], s.in)
			s.value[u] = c.activation(l, 0, s.sum[u])
		}
		in = s.value
	}
	return in
}

// activation returns a derivative of layer l's activation at z.
func (c *Circuit[T]) activation(l, order int, z T) T {
	coefs := c.coefs[l][order]
	if len(coefs) == 0 {
		return c.algebra.Number(poly.Number{})
	}
	sum := coefs[len(coefs)-1]
	for k := len(coefs) - 2; k >= 0; k-- {
		sum = c.algebra.Add(c.algebra.Mul(sum, z), coefs[k])
	}
	return sum
}

// backward differentiates Σ seed·output by every unit, where Forward left off.
func (c *Circuit[T]) backward(w, seed []T) {
	copy(c.layers[len(c.layers)-1].pull, seed)
	for l := len(c.layers) - 1; l >= 0; l-- {
		s := &c.layers[l]
		for u, z := range s.sum {
			s.slope[u] = c.activation(l, 1, z)
			s.delta[u] = c.algebra.Mul(s.pull[u], s.slope[u])
		}
		if l == 0 {
			return
		}
		column := make([]T, len(s.sum))
		for i := range c.layers[l-1].pull {
			for u := range column {
				column[u] = w[c.net.Index(l, u, i)]
			}
			c.layers[l-1].pull[i] = c.algebra.Dot(column, s.delta)
		}
	}
}

// backwardFrom is backward for one output.
func (c *Circuit[T]) backwardFrom(w []T, output int) {
	seed, zero := c.layers[len(c.layers)-1].pull, c.algebra.Number(poly.Number{})
	for i := range seed {
		seed[i] = zero
	}
	seed[output] = c.one
	c.backward(w, seed)
}

// gradient returns the derivatives by the weights, where backward left off.
// They are valid until the next call.
func (c *Circuit[T]) gradient() []T {
	c.byWeight = c.byWeight[:0]
	for l := range c.layers {
		for _, delta := range c.layers[l].delta {
			for _, x := range c.layers[l].in {
				c.byWeight = append(c.byWeight, c.algebra.Mul(delta, x))
			}
		}
	}
	return c.byWeight
}
