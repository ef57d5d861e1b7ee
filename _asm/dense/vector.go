package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// sweep emits a loop that calls body while step more float64s of x and y remain.
func sweep(step int, left Register, x, y Mem, body func()) {
	top, end := fmt.Sprint("by", step), fmt.Sprint("by", step, "done")
	Label(top)
	CMPQ(left, U8(step))
	JLT(LabelRef(end))
	body()
	ADDQ(U32(8*step), x.Base)
	ADDQ(U32(8*step), y.Base)
	SUBQ(U8(step), left)
	JMP(LabelRef(top))
	Label(end)
}

// dot emits the sums of x[i]·y[i] and of x[i]·y[i^1] over even and over odd i,
// for an even length.
func (s isa) dot() {
	TEXT("dot"+s.name, NOSPLIT, "func(sums *[4]float64, x, y []float64)")
	Pragma("noescape")
	x, y, left := address("x"), address("y"), Load(Param("x").Len(), GP64())
	const unroll = 4
	var straight, crossed [unroll]VecVirtual
	for i := range unroll {
		straight[i], crossed[i] = s.zero(), s.zero()
	}
	add := func(offset int, vec func() VecVirtual, straight, crossed Op) {
		u, v := vec(), vec()
		VMOVUPD(x.Offset(offset), u)
		VMOVUPD(y.Offset(offset), v)
		VFMADD231PD(u, v, straight)
		s.swap(v, v)
		VFMADD231PD(u, v, crossed)
	}
	sweep(unroll*s.lanes, left, x, y, func() {
		for i := range unroll {
			add(8*s.lanes*i, s.vec, straight[i], crossed[i])
		}
	})
	sweep(s.lanes, left, x, y, func() { add(0, s.vec, straight[0], crossed[0]) })
	first, second := s.total(straight), s.total(crossed)
	sweep(2, left, x, y, func() { add(0, XMM, first, second) })
	sums := Mem{Base: integer("sums")}
	VMOVUPD(first, sums)
	VMOVUPD(second, sums.Offset(16))
	VZEROUPPER()
	RET()
}

// total adds four vectors and folds the sum to one pair.
func (s isa) total(v [4]VecVirtual) Op {
	VADDPD(v[1], v[0], v[0])
	VADDPD(v[3], v[2], v[2])
	VADDPD(v[2], v[0], v[0])
	if s.lanes == 8 {
		VEXTRACTF64X4(U8(1), v[0], v[1].AsY())
		VADDPD(v[1].AsY(), v[0].AsY(), v[0].AsY())
	}
	VEXTRACTF128(U8(1), v[0].AsY(), v[1].AsX())
	VADDPD(v[1].AsX(), v[0].AsX(), v[0].AsX())
	return v[0].AsX()
}

// axpy emits y[i] += p[i&1]·x[i] + q[i&1]·x[i^1], for an even length. The real
// form has no q.
func (s isa) axpy() {
	for _, kind := range []string{"real", "complex"} {
		signature := "func(y, x []float64, p0, p1 float64)"
		if kind == "complex" {
			signature = "func(y, x []float64, p0, p1, q0, q1 float64)"
		}
		TEXT(kind+"Axpy"+s.name, NOSPLIT, signature)
		Pragma("noescape")
		x, y, left := address("x"), address("y"), Load(Param("x").Len(), GP64())
		factors := []VecVirtual{s.alternate("p0", "p1")}
		if kind == "complex" {
			factors = append(factors, s.alternate("q0", "q1"))
		}
		for step := s.lanes; step >= 2; step /= 2 {
			narrow := map[int]func(VecVirtual) Register{2: VecVirtual.AsX, 4: VecVirtual.AsY, 8: VecVirtual.AsZ}[step]
			sweep(step, left, x, y, func() {
				u, v := narrow(s.vec()), narrow(s.vec())
				VMOVUPD(x, u)
				VMOVUPD(y, v)
				for i, factor := range factors {
					if i > 0 {
						s.swap(u, u)
					}
					VFMADD231PD(narrow(factor), u, v)
				}
				VMOVUPD(v, y)
			})
		}
		VZEROUPPER()
		RET()
	}
}
