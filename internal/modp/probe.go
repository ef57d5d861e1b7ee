package modp

import "github.com/rootbox-dev/rootbox/internal/simd"

// ProbeLanes is how many linear forms are evaluated at once.
const ProbeLanes = 8

// A Probe holds the values of ProbeLanes linear forms on one vector.
type Probe = [ProbeLanes]Signed

// SubRow subtracts from dst the forms' values on a sparse row, given their
// values on each column. The assembly does not check the columns.
func (f *Field) SubRow(dst *Probe, probes []Probe, cols []uint32, coefs []Signed) {
	switch cols = cols[:len(coefs)]; {
	case len(coefs) == 0:
	case simd.Active >= simd.AVX2:
		gatherAVX2(&f.P, dst, &probes[0], &cols[0], &coefs[0], len(coefs))
	default:
		f.gatherGo(dst, probes, cols, coefs)
	}
}

func (f *Field) gatherGo(dst *Probe, probes []Probe, cols []uint32, coefs []Signed) {
	var sums [ProbeLanes]int64
	for k, c := range coefs {
		for lane, x := range &probes[cols[k]] {
			sums[lane] = f.fold(sums[lane]) - int64(c)*int64(x)
		}
	}
	for lane, sum := range sums {
		dst[lane] = f.Signed(f.ReduceInt(sum + int64(dst[lane])))
	}
}
