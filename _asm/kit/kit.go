// Package kit holds the few steps that all the generators share.
package kit

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// Integer loads a parameter of one word.
func Integer(name string) Register { return Load(Param(name), GP64()) }

// Pointer returns the memory that a parameter points to.
func Pointer(name string) Mem { return Mem{Base: Integer(name)} }

// Splat returns a vector that repeats a float64.
func Splat(from Mem) VecVirtual {
	v := YMM()
	VBROADCASTSD(from, v)
	return v
}

// Zero returns a vector of zeros, for floating point.
func Zero() VecVirtual {
	v := YMM()
	VXORPD(v, v, v)
	return v
}

// Leave returns from a function that has used vectors.
func Leave() {
	VZEROUPPER()
	RET()
}
