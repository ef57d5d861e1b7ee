// Command modp generates the vector kernels of internal/modp.
//
// A vector of 32-bit residues is multiplied as two vectors of 64-bit sums, its
// even lanes and its odd lanes. A sum takes eight products between folds.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// foldEvery is how many products fit in a folded sum.
const foldEvery = 8

// The offsets of a Field's members.
const (
	fieldP          = 0
	fieldHalf       = 4
	fieldWrap       = 8
	fieldReciprocal = 16
)

// An isa is an instruction set.
type isa struct {
	name  string
	bytes int // in a vector
}

var constants Mem

func main() {
	ConstraintExpr("amd64,!purego")
	constants = GLOBL("constants", RODATA|NOPTR)
	for i, c := range []uint64{
		0x00000000ffffffff, // the low half
		0x4330000000000000, // 2⁵², whose low half is an integer's
		0x4530000080000000, // 2⁸⁴ + 2⁶³, likewise for a signed high half
		0x4530000080100000, // their sum
		0xbfe0000000000000, // -1/2
		0x4338000000000000, // 1.5·2⁵², which rounds to an integer
	} {
		DATA(8*i, U64(c))
	}
	for _, s := range []isa{{"AVX2", 32}, {"AVX512", 64}} {
		s.scatter()
		s.take()
		s.mulAdd(1)
		s.mulAdd(4)
	}
	Generate()
}

func (s isa) wide() bool { return s.bytes == 64 }

func (s isa) vec() VecVirtual {
	if s.wide() {
		return ZMM()
	}
	return YMM()
}

// pick returns the instruction for this set.
func (s isa) pick(avx2 func(a, b, c Op), avx512 func(...Op)) func(a, b, c Op) {
	if s.wide() {
		return func(a, b, c Op) { avx512(a, b, c) }
	}
	return avx2
}

func (s isa) splat32(m Mem) VecVirtual {
	v := s.vec()
	VPBROADCASTD(m, v)
	return v
}

func (s isa) splat64(m Mem) VecVirtual {
	v := s.vec()
	VPBROADCASTQ(m, v)
	return v
}

func (s isa) constant(i int) VecVirtual { return s.splat64(constants.Offset(8 * i)) }

// fold sets z to a sum congruent to x with room for foldEvery products: the
// low half of x plus its high half times 2³² mod p.
func (s isa) fold(x Op, z, wrap, low VecVirtual) {
	high := s.vec()
	VMOVSHDUP(x, high)
	VPMULDQ(wrap, high, high)
	s.pick(VPAND, VPANDQ)(x, low, z)
	VPADDQ(high, z, z)
}

// residues returns the Signed residues of folded sums, interleaved. The
// quotient x/p - 1/2 is rounded in floating point with an error far below 1/4,
// so one conditional subtraction makes the remainder exact.
func (s isa) residues(field Mem, even, odd VecVirtual) VecVirtual {
	p := s.splat32(field.Offset(fieldP))
	for _, x := range []VecVirtual{even, odd} {
		q, low := s.vec(), s.vec()
		VPSRLQ(U8(32), x, q)
		s.pick(VPXOR, VPXORQ)(s.constant(2), q, q)
		VSUBPD(s.constant(3), q, q)
		s.pick(VPAND, VPANDQ)(s.constant(0), x, low)
		s.pick(VPOR, VPORQ)(s.constant(1), low, low)
		VADDPD(low, q, q)
		VFMADD213PD(s.constant(4), s.splat64(field.Offset(fieldReciprocal)), q)
		VADDPD(s.constant(5), q, q)
		VPMULUDQ(p, q, q)
		VPSUBD(q, x, x)
	}
	VPSLLQ(U8(32), odd, odd)
	s.pick(VPAND, VPANDQ)(s.constant(0), even, even)
	s.pick(VPOR, VPORQ)(odd, even, even)
	half := s.splat32(field.Offset(fieldHalf))
	VPADDD(half, even, even)
	VPSUBD(p, even, odd)
	VPMINUD(odd, even, even)
	VPSUBD(half, even, even)
	return even
}

func pointer(name string) Mem { return Mem{Base: Load(Param(name), GP64())} }

func leave() {
	VZEROUPPER()
	RET()
}
