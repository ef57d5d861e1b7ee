// Package isolate puts proved boxes round the roots of polynomial systems.
//
// A [Box] is a product of closed intervals with rational ends: one for each
// variable's real part and, unless the problem is real, one for its imaginary
// part. Every proof here uses exact or outward-rounded arithmetic.
package isolate
