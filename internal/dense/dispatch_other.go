//go:build !amd64 || purego

package dense

// Without assembly simd.Active is Portable, and these are never called.

func tileVector[T Scalar](_, _, _ []float64, _ *tileShape)    {}
func dotVector(_ *[4]float64, _, _ []float64)                 {}
func axpyVector[T Scalar](_, _ []float64, _, _, _, _ float64) {}
