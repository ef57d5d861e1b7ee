package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/rootbox-dev/rootbox/_asm/kit"
)

// gather emits the kernel that sums a sparse row's columns of forms.
func gather() {
	TEXT("gatherAVX2", NOSPLIT, "func(f *uint32, dst, forms *[8]int32, cols *uint32, coefs *int32, n int)")
	Pragma("noescape")
	Doc("gatherAVX2 is gatherGo.")
	field, dst, forms, cols, coefs := kit.Pointer("f"), kit.Pointer("dst"), kit.Pointer("forms"), kit.Pointer("cols"), kit.Pointer("coefs")
	wrap, low := splat32(field.Offset(fieldWrap)), constant(0)
	n, sums := kit.Integer("n"), widen(dst, low)
	add := func(count int) {
		for k := range count {
			col, c, even, odd := GP64(), splat32(coefs.Offset(4*k)), YMM(), YMM()
			MOVL(cols.Offset(4*k), col.As32())
			SHLQ(U8(5), col)
			VPMULDQ(forms.Idx(col, 1), c, even)
			VMOVSHDUP(forms.Idx(col, 1), odd)
			VPMULDQ(odd, c, odd)
			VPSUBQ(even, sums[0], sums[0])
			VPSUBQ(odd, sums[1], sums[1])
		}
		ADDQ(U8(4*count), cols.Base)
		ADDQ(U8(4*count), coefs.Base)
		SUBQ(U8(count), n)
	}
	Label("single")
	TESTQ(U32(foldEvery-1), n)
	JZ(LabelRef("fold"))
	add(1)
	JMP(LabelRef("single"))
	Label("group")
	add(foldEvery)
	Label("fold")
	for _, sum := range sums {
		fold(sum, sum, wrap, low)
	}
	TESTQ(n, n)
	JNZ(LabelRef("group"))
	VMOVUPS(residues(field, sums[0], sums[1]), dst)
	kit.Leave()
}
