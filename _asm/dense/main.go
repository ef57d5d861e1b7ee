// Command dense generates the floating-point kernels of internal/dense.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// An isa describes the registers of one instruction set.
type isa struct {
	name    string
	lanes   int // float64s in a vector
	vectors int // vectors across a tile
	vec     func() VecVirtual
}

func main() {
	ConstraintExpr("amd64,!purego")
	masks := GLOBL("laneMasks", RODATA|NOPTR)
	for i := range 8 {
		DATA(8*i, I64(i/4-1))
	}
	for _, s := range []isa{{"AVX2", 4, 2, YMM}, {"AVX512", 8, 4, ZMM}} {
		s.tile("real", masks)
		s.tile("complex", masks)
		s.dot()
		s.axpy()
	}
	Generate()
}

func (s isa) zero() VecVirtual {
	v := s.vec()
	VXORPD(v, v, v)
	return v
}

// swap exchanges the two halves of each complex number in src.
func (s isa) swap(src, dst Op) { VPERMILPD(U8(0x55), src, dst) }

// alternate returns a vector that repeats two float64 parameters.
func (s isa) alternate(even, odd string) VecVirtual {
	u, v := s.broadcast(even), s.broadcast(odd)
	VUNPCKLPD(v, u, u)
	return u
}

func integer(name string) Register { return Load(Param(name), GP64()) }

// stride loads a count of float64s as one of bytes.
func stride(name string) Register {
	r := integer(name)
	SHLQ(U8(3), r)
	return r
}

func address(name string) Mem {
	r := GP64()
	Load(Param(name).Base(), r)
	return Mem{Base: r}
}

// broadcast returns a vector that repeats a float64 parameter.
func (s isa) broadcast(name string) VecVirtual {
	basic, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	v := s.vec()
	VBROADCASTSD(basic.Addr, v)
	return v
}
