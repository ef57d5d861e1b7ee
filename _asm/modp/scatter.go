package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/rootbox-dev/rootbox/_asm/kit"
)

// The layout of a Factor.
const (
	factorBytes  = 64
	factorOffset = 60
)

// heldRows is how many rows' factors fit in registers.
const heldRows = 4

// With this many rows, the processor no longer looks far enough ahead by itself.
const prefetchRows = 3

// scatter emits the sparse kernel. It takes the rows foldEvery at a time, and
// has one loop for each count that can be left over.
func scatter() {
	TEXT("scatterAVX2", NOSPLIT, "func(f *uint32, base *[8]int64, touched *byte, cols *uint32, n, ahead int, factors *[8]int32, rows int, coefs *int32, end int)")
	Pragma("noescape")
	Doc("scatterAVX2 is scatterGo for n > 0 columns and rows > 0. The last column's", "coefficients are at each factor's Offset + end - 1. It may read ahead more columns.")
	wrap, low := splat32(kit.Pointer("f").Offset(fieldWrap)), constant(0)
	factors, left := kit.Pointer("factors"), argument("rows")
	Label("rows")
	count := kit.Integer("rows")
	for rows := 1; rows < foldEvery; rows++ {
		CMPQ(count, U8(rows))
		JE(LabelRef(fmt.Sprint("rows", rows)))
	}
	scatterRows(foldEvery, factors, wrap, low)
	ADDQ(U32(foldEvery*factorBytes), factors.Base)
	SUBQ(U8(foldEvery), left)
	JNZ(LabelRef("rows"))
	kit.Leave()
	for rows := 1; rows < foldEvery; rows++ {
		Label(fmt.Sprint("rows", rows))
		scatterRows(rows, factors, wrap, low)
		kit.Leave()
	}
}

func argument(name string) Mem {
	basic, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

func scatterRows(rows int, factors Mem, wrap, low VecVirtual) {
	operands, coefs := make([][2]Op, rows), make([]Mem, rows)
	end := kit.Integer("end")
	LEAQ(kit.Pointer("coefs").Idx(end, 4), end)
	for r := range rows {
		factor := factors.Offset(r * factorBytes)
		for k := range operands[r] {
			if operands[r][k] = factor.Offset(k * vectorBytes); r < heldRows {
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
	touched, cols, i := kit.Pointer("touched"), kit.Pointer("cols"), kit.Integer("n")
	LEAQ(cols.Idx(i, 4), cols.Base)
	NEGQ(i)
	later := Mem{Base: GP64()}
	if rows >= prefetchRows {
		Load(Param("ahead"), later.Base)
		LEAQ(cols.Idx(later.Base, 4), later.Base)
	}

	loop := fmt.Sprint("column", rows)
	Label(loop)
	col := GP64()
	if rows >= prefetchRows {
		MOVL(later.Idx(i, 4), col.As32())
		SHLQ(U8(6), col)
		ADDQ(argument("base"), col)
		PREFETCHT0(Mem{Base: col})
	}
	MOVL(cols.Idx(i, 4), col.As32())
	MOVB(U8(1), touched.Idx(col, 1))
	SHLQ(U8(6), col)
	ADDQ(argument("base"), col)
	// The products are summed first, so that nothing waits for the column.
	var sums [2]VecVirtual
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
		fold(at, old, wrap, low)
		VPADDQ(old, sum, sum)
		VMOVUPS(sum, at)
	}
	INCQ(i)
	JNZ(LabelRef(loop))
}

func take() {
	TEXT("takeAVX2", NOSPLIT, "func(f *uint32, dst *[8]int32, src *[8]int64) uint32")
	Pragma("noescape")
	Doc("takeAVX2 is takeGo. dst is the start of a Factor.")
	field, dst, src := kit.Pointer("f"), kit.Pointer("dst"), kit.Pointer("src")
	wrap, low, zero := splat32(field.Offset(fieldWrap)), constant(0), YMM()
	VPXOR(low, low, zero)
	sums := []VecVirtual{YMM(), YMM()}
	for k, x := range sums {
		fold(src.Offset(k*vectorBytes), x, wrap, low)
		VPSUBQ(x, zero, x)
		VMOVUPS(zero, src.Offset(k*vectorBytes))
	}
	r, odd, mask := residues(field, sums[0], sums[1]), YMM(), GP32()
	VMOVUPS(r, dst)
	VMOVSHDUP(r, odd)
	VMOVUPS(odd, dst.Offset(vectorBytes))
	VPCMPEQD(zero, r, r)
	VMOVMSKPS(r, mask)
	XORL(U32(0xff), mask)
	Store(mask, ReturnIndex(0))
	kit.Leave()
}
