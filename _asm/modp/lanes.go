package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The layout of a Factor.
const (
	packBytes    = 64
	factorBytes  = 128
	factorOffset = 124
)

// heldVectors is how many vectors of factors fit in registers.
const heldVectors = 8

// factorPart returns where a Factor has the lanes of a column's vector k. A
// column has the even and then the odd lanes of each eight.
func factorPart(k int) int { return k%2*packBytes + k/2*vectorBytes }

// scatter emits the sparse kernel. It takes the rows foldEvery at a time, and
// has one loop for each count that can be left over.
func scatter(lanes int) {
	name := fmt.Sprintf("scatter%dAVX2", lanes)
	TEXT(name, NOSPLIT, "func(f *uint32, base *int64, touched *byte, cols *uint32, n int, factors *[16]int32, rows int, coefs *int32, end int)")
	Pragma("noescape")
	Doc(name+" is scatterGo for n > 0 columns and rows > 0. The last column's", "coefficients are at each factor's Offset + end - 1.")
	wrap, low := splat32(pointer("f").Offset(fieldWrap)), constant(0)
	factors, left := pointer("factors"), argument("rows")
	Label("rows")
	count := Load(Param("rows"), GP64())
	for rows := 1; rows < foldEvery; rows++ {
		CMPQ(count, U8(rows))
		JE(LabelRef(fmt.Sprint("rows", rows)))
	}
	scatterRows(lanes, foldEvery, factors, wrap, low)
	ADDQ(U32(foldEvery*factorBytes), factors.Base)
	SUBQ(U8(foldEvery), left)
	JNZ(LabelRef("rows"))
	leave()
	for rows := 1; rows < foldEvery; rows++ {
		Label(fmt.Sprint("rows", rows))
		scatterRows(lanes, rows, factors, wrap, low)
		leave()
	}
}

func argument(name string) Mem {
	basic, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

func scatterRows(lanes, rows int, factors Mem, wrap, low VecVirtual) {
	vectors := lanes / 4
	operands, coefs := make([][4]Op, rows), make([]Mem, rows)
	end := Load(Param("end"), GP64())
	LEAQ(pointer("coefs").Idx(end, 4), end)
	for r := range rows {
		factor := factors.Offset(r * factorBytes)
		for k := range vectors {
			if operands[r][k] = factor.Offset(factorPart(k)); r*vectors < heldVectors {
				held := YMM()
				VMOVUPS(operands[r][k], held)
				operands[r][k] = held
			}
		}
		coefs[r] = Mem{Base: GP64()}
		MOVLQSX(factor.Offset(factorOffset), coefs[r].Base)
		LEAQ(Mem{Base: end}.Idx(coefs[r].Base, 4), coefs[r].Base)
	}
	// The index i climbs from -n to 0.
	touched, cols, i := pointer("touched"), pointer("cols"), Load(Param("n"), GP64())
	LEAQ(cols.Idx(i, 4), cols.Base)
	NEGQ(i)

	loop := fmt.Sprint("column", rows)
	Label(loop)
	col := GP64()
	MOVL(cols.Idx(i, 4), col.As32())
	MOVB(U8(1), touched.Idx(col, 1))
	SHLQ(U8(5+lanes/8), col)
	ADDQ(argument("base"), col)
	// The products are summed first, so that nothing waits for the column.
	sums := make([]VecVirtual, vectors)
	for r := range rows {
		c := splat32(coefs[r].Idx(i, 4))
		for k := range sums {
			product := YMM()
			VPMULDQ(operands[r][k], c, product)
			if r == 0 {
				sums[k] = product
			} else {
				VPADDQ(product, sums[k], sums[k])
			}
		}
	}
	for k, sum := range sums {
		at, old := Mem{Base: col, Disp: k * vectorBytes}, YMM()
		VMOVUPS(at, old)
		fold(old, old, wrap, low)
		VPADDQ(old, sum, sum)
		VMOVUPS(sum, at)
	}
	INCQ(i)
	JNZ(LabelRef(loop))
}

func take(lanes int) {
	name := fmt.Sprintf("take%dAVX2", lanes)
	TEXT(name, NOSPLIT, "func(f *uint32, dst *[16]int32, src *int64) uint32")
	Pragma("noescape")
	Doc(name + " is takeGo. dst is the start of a Factor.")
	field, dst, src := pointer("f"), pointer("dst"), pointer("src")
	wrap, low, zero := splat32(field.Offset(fieldWrap)), constant(0), YMM()
	VPXOR(low, low, zero)
	zeros := make([]GPVirtual, lanes/8)
	for half := range zeros {
		at := half * vectorBytes
		sums := []VecVirtual{YMM(), YMM()}
		for k, x := range sums {
			from := src.Offset((2*half + k) * vectorBytes)
			fold(from, x, wrap, low)
			VPSUBQ(x, zero, x)
			VMOVUPS(zero, from)
		}
		r, odd := residues(field, sums[0], sums[1]), YMM()
		VMOVUPS(r, dst.Offset(at))
		VMOVSHDUP(r, odd)
		VMOVUPS(odd, dst.Offset(packBytes+at))
		VPCMPEQD(zero, r, r)
		zeros[half] = GP32()
		VMOVMSKPS(r, zeros[half])
	}
	for _, upper := range zeros[1:] {
		SHLL(U8(8), upper)
		ORL(upper, zeros[0])
	}
	XORL(U32(1<<lanes-1), zeros[0])
	Store(zeros[0], ReturnIndex(0))
	leave()
}
