// Package network2poly turns a polynomial network and its samples into a
// polynomial system whose solutions are the weights with zero error.
//
// [Reduce] drops the equations that the others imply and spots cheap
// contradictions. [Estimate] sizes a system before [Expand] writes it out, with
// some weights pinned if the zero-error set is to be sliced. [Nearest] and
// [Penalty] find a real point on a set that slices miss.
//
// With real weights, an equation with complex coefficients counts as its real
// and imaginary parts. For the split of complex weights, see poly.System.Split.
package network2poly
