package network

import (
	"math"
	"math/cmplx"
)

// At returns a(z).
func (a Activation) At(z complex128) complex128 {
	var x [1]complex128
	a.values(x[:], []complex128{z})
	return x[0]
}

// values sets x to a(z), entry by entry.
func (a *Activation) values(x, z []complex128) {
	x = x[:len(z)]
	switch a.kind {
	case linear:
		copy(x, z)
	case polynomial:
		horner(x, a.floats[0], z)
	case sigmoid:
		for i, z := range z {
			x[i] = logistic(z)
		}
	case tanh:
		for i, z := range z {
			x[i] = hyperbolicTangent(z)
		}
	case sech:
		for i, z := range z {
			if real(z) > 0 {
				z = -z
			}
			e := exponential(z)
			x[i] = 2 * e / (1 + e*e)
		}
	case exp:
		for i, z := range z {
			x[i] = exponential(z)
		}
	}
}

// slopes sets d to a′(z), given x = a(z).
func (a *Activation) slopes(d, z, x []complex128) {
	if a.kind == polynomial {
		horner(d, a.floats[1], z)
		return
	}
	for i, x := range x {
		switch a.kind {
		case linear:
			d[i] = 1
		case sigmoid:
			d[i] = x * (1 - x)
		case tanh:
			d[i] = 1 - x*x
		case sech:
			d[i] = -x * hyperbolicTangent(z[i])
		case exp:
			d[i] = x
		}
	}
}

// bends sets d to a″(z), given x = a(z).
func (a *Activation) bends(d, z, x []complex128) {
	if a.kind == polynomial {
		horner(d, a.floats[2], z)
		return
	}
	for i, x := range x {
		switch a.kind {
		case linear:
			d[i] = 0
		case sigmoid:
			d[i] = x * (1 - x) * (1 - 2*x)
		case tanh:
			d[i] = -2 * x * (1 - x*x)
		case sech:
			d[i] = x * (1 - 2*x*x)
		case exp:
			d[i] = x
		}
	}
}

// horner sets x to the polynomial's value at each z.
func horner(x, coefs, z []complex128) {
	x = x[:len(z)]
	if len(coefs) == 0 {
		clear(x)
		return
	}
	top := len(coefs) - 1
	for i, z := range z {
		sum := coefs[top]
		for n := top - 1; n >= 0; n-- {
			sum = sum*z + coefs[n]
		}
		x[i] = sum
	}
}

func exponential(z complex128) complex128 {
	if imag(z) == 0 {
		return complex(math.Exp(real(z)), 0)
	}
	return cmplx.Exp(z)
}

// logistic overflows only at its poles.
func logistic(z complex128) complex128 {
	if real(z) < 0 {
		e := exponential(z)
		return e / (1 + e)
	}
	return 1 / (1 + exponential(-z))
}

// hyperbolicTangent overflows only at its poles, and keeps its relative accuracy
// near 0: tanh(x+iy) = (t + i·u)/(1 + i·t·u) with t = tanh x and u = tan y.
func hyperbolicTangent(z complex128) complex128 {
	t := math.Tanh(real(z))
	if imag(z) == 0 {
		return complex(t, 0)
	}
	u := math.Tan(imag(z))
	scale := 1 / (1 + t*t*u*u)
	return complex(t*(1+u*u)*scale, u*(1-t*t)*scale)
}
