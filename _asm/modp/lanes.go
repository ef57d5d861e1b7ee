package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The sizes of a pack of 16 residues and of its 16 sums.
const (
	packBytes = 64
	sumsBytes = 128
)

// scatter emits the sparse kernel, with one loop for each count of rows.
func (s isa) scatter() {
	TEXT("scatter"+s.name, 0, "func(f *uint32, base *[16]int64, touched *byte, cols *uint32, n int, factors *[16]int32, lasts **int32, rows, back int)")
	Pragma("noescape")
	Doc("scatter" + s.name + " is scatterGo for n > 0 columns and 1 to 8 rows.")
	var spill Mem
	if !s.wide() {
		spill = AllocLocal(foldEvery*sumsBytes + 32)
	}
	count := Load(Param("rows"), GP64())
	for rows := foldEvery; rows > 1; rows-- {
		CMPQ(count, U8(rows))
		JE(LabelRef(fmt.Sprint("rows", rows)))
	}
	for rows := 1; rows <= foldEvery; rows++ {
		if rows > 1 {
			Label(fmt.Sprint("rows", rows))
		}
		s.scatterRows(rows, spill)
	}
}

// factors returns each row's factors in the order of the sums: in registers,
// or in spill when those run out.
func (s isa) factors(rows int, spill Mem) [][]Op {
	parts := sumsBytes / s.bytes
	if !s.wide() {
		base := GP64()
		LEAQ(spill.Offset(31), base)
		ANDQ(I8(-32), base)
		spill = Mem{Base: base}
	}
	packs := pointer("factors")
	out := make([][]Op, rows)
	for r := range out {
		for k := range parts {
			v, from := s.vec(), packs.Offset(r*packBytes+k*s.bytes%packBytes)
			if k < parts/2 {
				VMOVUPS(from, v)
			} else {
				VMOVSHDUP(from, v)
			}
			if s.wide() || r < 2 {
				out[r] = append(out[r], v)
				continue
			}
			slot := spill.Offset(r*sumsBytes + k*s.bytes)
			VMOVUPS(v, slot)
			out[r] = append(out[r], slot)
		}
	}
	return out
}

func (s isa) scatterRows(rows int, spill Mem) {
	wrap, low := s.splat32(pointer("f").Offset(fieldWrap)), s.constant(0)
	factors := s.factors(rows, spill)

	// The index i climbs from -n to 0.
	lasts, back := pointer("lasts"), Load(Param("back"), GP64())
	SHLQ(U8(2), back)
	coefs := make([]Mem, rows)
	for r := range coefs {
		coefs[r] = Mem{Base: GP64()}
		MOVQ(lasts.Offset(8*r), coefs[r].Base)
		SUBQ(back, coefs[r].Base)
	}
	sums, touched, cols, i := pointer("base"), pointer("touched"), pointer("cols"), Load(Param("n"), GP64())
	LEAQ(cols.Idx(i, 4), cols.Base)
	NEGQ(i)

	loop := fmt.Sprint("column", rows)
	Label(loop)
	col := GP64()
	MOVL(cols.Idx(i, 4), col.As32())
	MOVB(U8(1), touched.Idx(col, 1))
	SHLQ(U8(7), col)
	ADDQ(sums.Base, col)
	// The products are summed first, so that nothing waits for the column.
	acc := make([]VecVirtual, sumsBytes/s.bytes)
	for r := range rows {
		c := s.splat32(coefs[r].Idx(i, 4).Offset(4))
		for k := range acc {
			product := s.vec()
			VPMULDQ(factors[r][k], c, product)
			if r == 0 {
				acc[k] = product
			} else {
				VPADDQ(product, acc[k], acc[k])
			}
		}
	}
	for k, sum := range acc {
		at, old := Mem{Base: col, Disp: k * s.bytes}, s.vec()
		if s.wide() {
			VMOVUPS(at, old)
			s.fold(old, old, wrap, low)
		} else {
			s.fold(at, old, wrap, low)
		}
		VPADDQ(old, sum, sum)
		VMOVUPS(sum, at)
	}
	INCQ(i)
	JNZ(LabelRef(loop))
	leave()
}

func (s isa) take() {
	TEXT("take"+s.name, NOSPLIT, "func(f *uint32, dst *[16]int32, src *[16]int64) uint32")
	Pragma("noescape")
	Doc("take" + s.name + " is takeGo.")
	field, dst, src := pointer("f"), pointer("dst"), pointer("src")
	wrap, low, zero := s.splat32(field.Offset(fieldWrap)), s.constant(0), s.vec()
	s.pick(VPXOR, VPXORQ)(low, low, zero)
	mask := GP32()
	for at := 0; at < packBytes; at += s.bytes {
		halves := []VecVirtual{s.vec(), s.vec()}
		for k, x := range halves {
			from := src.Offset(k*packBytes + at)
			s.fold(from, x, wrap, low)
			VPSUBQ(x, zero, x)
			VMOVUPS(zero, from)
		}
		r := s.residues(field, halves[0], halves[1])
		VMOVUPS(r, dst.Offset(at))
		if s.wide() {
			k := K()
			VPTESTMD(r, r, k)
			KMOVW(k, mask)
			break
		}
		VPCMPEQD(zero, r, r)
		if at == 0 {
			VMOVMSKPS(r, mask)
			continue
		}
		upper := GP32()
		VMOVMSKPS(r, upper)
		SHLL(U8(8), upper)
		ORL(upper, mask)
		XORL(U32(0xffff), mask)
	}
	Store(mask, ReturnIndex(0))
	leave()
}
