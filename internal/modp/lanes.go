package modp

import (
	"bytes"
	"unsafe"

	"github.com/rootbox-dev/rootbox/internal/simd"
)

//go:generate go run -C ../../_asm ./modp -out ../internal/modp/kernels_amd64.s -stubs ../internal/modp/kernels_amd64.go -pkg modp

// Lanes is how many rows an Accumulator holds.
const Lanes = 16

// foldEvery products of Signed residues can be added to a folded sum. With
// p = 2³¹(1-e) near its limit and in units of 2⁶⁰, they reach 8(1-e)² and the
// folded sum 8e, which leaves room for the low half.
const foldEvery = 8

// A Pack holds one residue for each lane.
type Pack = [Lanes]Signed

// sums holds any representative for each lane, the even lanes first.
type sums = [Lanes]int64

func slot(lane int) int { return lane&1*(Lanes/2) + lane>>1&(Lanes/2-1) }

// fold returns a number congruent to x with room for foldEvery products.
func (f *Field) fold(x int64) int64 { return x&(1<<32-1) + x>>32*int64(f.wrap) }

// AccumulatorBytes is the memory that a column of an Accumulator takes.
const AccumulatorBytes = 8*Lanes + 1

// An Accumulator is Lanes rows of a sparse matrix under elimination, stored
// densely and unreduced. It remembers which columns may be nonzero.
type Accumulator struct {
	field   *Field
	sums    []sums
	touched []byte
}

// Reset sets the field and the number of columns. All must have been taken.
func (a *Accumulator) Reset(f *Field, columns int) {
	a.field = f
	if columns > cap(a.sums) {
		room := columns + columns/4
		a.sums, a.touched = make([]sums, room), make([]byte, room)
	}
	a.sums, a.touched = a.sums[:columns], a.touched[:columns]
}

// Touch makes Next stop at the column.
func (a *Accumulator) Touch(col uint32) { a.touched[col] = 1 }

// Next returns the first column in [from, to) that was written or touched
// since it was last taken, or to.
func (a *Accumulator) Next(from, to uint32) uint32 {
	if from < to && a.touched[from] != 0 {
		return from
	}
	if i := bytes.IndexByte(a.touched[from:to], 1); i >= 0 {
		return from + uint32(i)
	}
	return to
}

// SetRow writes coefs to these columns of one lane.
func (a *Accumulator) SetRow(lane int, cols []uint32, coefs []Signed) {
	at := slot(lane)
	for k, c := range coefs[:len(cols)] {
		a.sums[cols[k]][at] = int64(c)
		a.touched[cols[k]] = 1
	}
}

// AddPack adds x to a column.
func (a *Accumulator) AddPack(col uint32, x *Pack) {
	a.touched[col] = 1
	s := &a.sums[col]
	for lane, c := range x {
		s[slot(lane)] = a.field.fold(s[slot(lane)]) + int64(c)
	}
}

// Take clears a column and returns one bit for each lane in which it was not
// zero. If there is any, dst is the column's negative.
func (a *Accumulator) Take(dst *Pack, col uint32) uint32 {
	if a.touched[col] == 0 {
		return 0
	}
	a.touched[col] = 0
	switch simd.Active {
	case simd.AVX512:
		return takeAVX512(&a.field.P, dst, &a.sums[col])
	case simd.AVX2:
		return takeAVX2(&a.field.P, dst, &a.sums[col])
	}
	return takeGo(a.field, dst, &a.sums[col])
}

func takeGo(f *Field, dst *Pack, src *sums) (nonzero uint32) {
	for lane := range dst {
		dst[lane] = f.Signed(f.ReduceInt(-f.fold(src[slot(lane)])))
		if dst[lane] != 0 {
			nonzero |= 1 << lane
		}
	}
	*src = sums{}
	return nonzero
}

// TileRows is the capacity of a Tile.
const TileRows = 32

// A Tile is a few rows whose last coefficients lie in the same columns, each
// with a factor for every lane. The zero value is empty.
type Tile struct {
	factors  [TileRows]Pack
	lasts    [TileRows]*Signed // the last coefficient of each row
	rows     int
	shortest int
}

// Len returns the number of rows.
func (t *Tile) Len() int { return t.rows }

// Clear removes all rows.
func (t *Tile) Clear() { t.rows = 0 }

// Factor returns the place for the factors of the row that is pushed next.
func (t *Tile) Factor() *Pack { return &t.factors[t.rows] }

// Push appends a row, which is not empty.
func (t *Tile) Push(coefs []Signed) {
	if t.rows == 0 || len(coefs) < t.shortest {
		t.shortest = len(coefs)
	}
	t.lasts[t.rows] = &coefs[len(coefs)-1]
	t.rows++
}

// stripe is how many columns stay in the first-level cache while a tile's rows
// pass over them, foldEvery at a time.
const stripe = 128

// Add adds part of each of the tile's rows, times its factors. That part ends
// back places before the row does, and lies in cols, which must be distinct
// columns of a: the assembly does not check them.
func (a *Accumulator) Add(t *Tile, cols []uint32, back int) {
	if t.rows > 0 && len(cols)+back > t.shortest {
		panic("modp: a tile's row is too short")
	}
	for len(cols) > 0 {
		n := len(cols)
		if t.rows > foldEvery && n > stripe+stripe/2 {
			n = stripe
		}
		behind := back + len(cols) - n
		for r := 0; r < t.rows; r += foldEvery {
			rows := min(foldEvery, t.rows-r)
			switch simd.Active {
			case simd.AVX512:
				scatterAVX512(&a.field.P, &a.sums[0], &a.touched[0], &cols[0], n, &t.factors[r], &t.lasts[r], rows, behind)
			case simd.AVX2:
				scatterAVX2(&a.field.P, &a.sums[0], &a.touched[0], &cols[0], n, &t.factors[r], &t.lasts[r], rows, behind)
			default:
				a.scatterGo(cols[:n], t.factors[r:r+rows], t.lasts[r:r+rows], behind)
			}
		}
		cols = cols[n:]
	}
}

// scatterGo is Add for at most foldEvery rows.
func (a *Accumulator) scatterGo(cols []uint32, factors []Pack, lasts []*Signed, back int) {
	for k, col := range cols {
		a.touched[col] = 1
		s := &a.sums[col]
		var coefs [foldEvery]int64
		for r, last := range lasts {
			coefs[r] = int64(*(*Signed)(unsafe.Add(unsafe.Pointer(last), 4*(k+1-len(cols)-back))))
		}
		for i := 0; i < Lanes/2; i += 2 {
			s0, s1, s2, s3 := a.field.fold(s[i]), a.field.fold(s[i+Lanes/2]), a.field.fold(s[i+1]), a.field.fold(s[i+1+Lanes/2])
			for r := range factors {
				c, x := coefs[r%foldEvery], (*[4]Signed)(factors[r][2*i:])
				s0 += c * int64(x[0])
				s1 += c * int64(x[1])
				s2 += c * int64(x[2])
				s3 += c * int64(x[3])
			}
			s[i], s[i+Lanes/2], s[i+1], s[i+1+Lanes/2] = s0, s1, s2, s3
		}
	}
}
