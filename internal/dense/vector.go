package dense

// Dot returns Σ conj(x[i])·y[i].
func Dot[T Scalar](x, y []T) T { return dot(x, Adjoint, y) }

// Norm2 returns Σ |x[i]|².
func Norm2[T Scalar](x []T) float64 { return dot(floats(x), Plain, floats(x)) }

// Axpy adds a·x to y.
func Axpy[T Scalar](y []T, a T, x []T) { axpy(y, a, x, Plain) }

// MulVec sets y to op(a)·x.
func MulVec[T Scalar](y []T, a *Mat[T], op Op, x []T) {
	rows, cols := a.shape(op)
	mustMatch(len(y) == rows && len(x) == cols)
	if op == Plain {
		for i := range y {
			y[i] = dot(a.Row(i), Plain, x)
		}
		return
	}
	clear(y)
	for i, xi := range x {
		axpy(y, xi, a.Row(i), Adjoint)
	}
}

// dot returns Σ x[i]·y[i], with x conjugated under Adjoint.
func dot[T Scalar](x []T, op Op, y []T) (sum T) {
	y = y[:len(x)]
	if op == Adjoint {
		for i, xi := range x {
			sum += conj(xi) * y[i]
		}
		return sum
	}
	for i, xi := range x {
		sum += xi * y[i]
	}
	return sum
}

// axpy adds a·x to y, with x conjugated under Adjoint.
func axpy[T Scalar](y []T, a T, x []T, op Op) {
	y = y[:len(x)]
	if op == Adjoint {
		for i, xi := range x {
			y[i] += a * conj(xi)
		}
		return
	}
	for i, xi := range x {
		y[i] += a * xi
	}
}
