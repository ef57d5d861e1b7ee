package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// height is the number of rows of accumulators. A complex row takes two: one
// for a's real part times b, and one for its imaginary part times b.
const height = 6

// A tiler emits one product kernel.
type tiler struct {
	isa
	parts int // float64s in an entry
	masks Mem
}

// tile emits the kernel that internal/dense describes at tileGo, with one loop
// for each number of vectors that cols may need.
func (s isa) tile(kind string, masks Mem) {
	t := tiler{s, 1, masks}
	if kind == "complex" {
		t.parts = 2
	}
	TEXT(kind+"Tile"+s.name, NOSPLIT, "func(c, a, b []float64, cRow, aRow, aCol, bRow, rows, cols, depth int, alpha, even, odd float64)")
	Pragma("noescape")
	cols := integer("cols")
	for n := 1; n <= s.vectors; n++ {
		CMPQ(cols, U8(n*s.lanes))
		JLT(LabelRef(fmt.Sprint("ragged", n)))
		JEQ(LabelRef(fmt.Sprint("whole", n)))
	}
	for n := 1; n <= s.vectors; n++ {
		t.body(fmt.Sprint("ragged", n), n, true)
		t.body(fmt.Sprint("whole", n), n, false)
	}
}

func (t tiler) body(label string, vectors int, ragged bool) {
	Label(label)
	sums := t.accumulate(label, vectors, ragged)
	c, cRow, rows := address("c"), stride("cRow"), integer("rows")
	alpha := t.broadcast("alpha")
	var twist VecVirtual
	if t.parts == 2 {
		twist = t.alternate("even", "odd")
	}
	move := t.mover(vectors, ragged)
	for i := 0; i < height; i += t.parts {
		for j, sum := range sums[i] {
			old, at := t.vec(), c.Offset(8*t.lanes*j)
			move(j, at, old)
			VFMADD231PD(alpha, sum, old)
			if t.parts == 2 {
				t.swap(sums[i+1][j], sum)
				VFMADD231PD(twist, sum, old)
			}
			move(j, old, at)
		}
		ADDQ(cRow, c.Base)
		DECQ(rows)
		JEQ(LabelRef(label + "done"))
	}
	Label(label + "done")
	VZEROUPPER()
	RET()
}

// accumulate emits the loop over depth and returns its sums. Rows past the
// last repeat it, so that no read leaves a.
func (t tiler) accumulate(label string, vectors int, ragged bool) (sums [height][]VecVirtual) {
	rows, aRow := integer("rows"), stride("aRow")
	a := []Mem{address("a")}
	for i := 1; i < height/t.parts; i++ {
		next := GP64()
		LEAQ(a[i-1].Idx(aRow, 1), next)
		CMPQ(rows, U8(i))
		CMOVQLE(a[i-1].Base, next)
		a = append(a, Mem{Base: next})
	}
	b, bRow, aCol, depth, along := address("b"), stride("bRow"), stride("aCol"), integer("depth"), GP64()
	XORQ(along, along)
	for i := range sums {
		for range vectors {
			sums[i] = append(sums[i], t.zero())
		}
	}
	move := t.mover(vectors, ragged)

	Label(label + "loop")
	row := make([]VecVirtual, vectors)
	for j := range row {
		row[j] = t.vec()
		move(j, b.Offset(8*t.lanes*j), row[j])
	}
	for i := range sums {
		x := t.vec()
		VBROADCASTSD(a[i/t.parts].Idx(along, 1).Offset(8*(i%t.parts)), x)
		for j := range row {
			VFMADD231PD(x, row[j], sums[i][j])
		}
	}
	ADDQ(aCol, along)
	ADDQ(bRow, b.Base)
	DECQ(depth)
	JNE(LabelRef(label + "loop"))
	return sums
}

// mover returns a function that loads or stores vector j of a row. In a ragged
// row it touches only the lanes of the last vector that lie below cols.
func (t tiler) mover(vectors int, ragged bool) func(j int, from, to Op) {
	var mask Op
	if ragged {
		mask = t.laneMask()
	}
	return func(j int, from, to Op) {
		switch {
		case !ragged || j < vectors-1:
			VMOVUPD(from, to)
		case t.lanes == 4:
			VMASKMOVPD(from, mask, to)
		case IsMem(from):
			VMOVUPD_Z(from, mask, to)
		default:
			VMOVUPD(from, mask, to)
		}
	}
}

// laneMask returns a mask of the first cols mod lanes lanes.
func (t tiler) laneMask() Op {
	count, r := integer("cols"), GP64()
	ANDQ(U8(t.lanes-1), count)
	if t.lanes == 4 {
		mask := t.vec()
		LEAQ(t.masks, r)
		NEGQ(count)
		VMOVUPD(Mem{Base: r, Index: count, Scale: 8, Disp: 32}, mask)
		return mask
	}
	mask := K()
	MOVQ(I32(-1), r)
	BZHIQ(count, r, r)
	KMOVQ(r, mask)
	return mask
}
