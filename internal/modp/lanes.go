package modp

import (
	"bytes"
	"math/rand/v2"

	"github.com/rootbox-dev/rootbox/internal/simd"
)

//go:generate go run -C ../../_asm ./modp -out ../internal/modp/kernels_amd64.s -stubs ../internal/modp/kernels_amd64.go -pkg modp

// Lanes is how many rows an Accumulator holds, or twice that of a narrow one.
const Lanes = 16

// foldEvery products of Signed residues can be added to a folded sum. With
// p = 2³¹(1-e) near its limit and in units of 2⁶⁰, they reach 8(1-e)² and the
// folded sum 8e, which leaves room for the low half.
const foldEvery = 8

// A Pack holds one residue for each lane.
type Pack = [Lanes]Signed

// A Factor says how much of one row to add to each lane.
type Factor struct {
	Pack Pack
	odd  [Lanes - 1]Signed // the odd lanes again, in the even places
	// Offset is where the row's coefficient number 0 is, or would be.
	Offset int32
}

// Randomize gives each lane an independent, uniform residue.
func (x *Factor) Randomize(f *Field, rng *rand.Rand) {
	f.Randomize(x.Pack[:], rng)
	x.odd = [Lanes - 1]Signed(x.Pack[1:])
}

// slot returns where a column has a lane's sum: of each eight, the even lanes
// come first.
func slot(lane int) int { return lane&8 + lane&1*4 + lane>>1&3 }

// fold returns a number congruent to x with room for foldEvery products.
func (f *Field) fold(x int64) int64 { return x&(1<<32-1) + x>>32*int64(f.wrap) }

// An Accumulator is a few rows of a sparse matrix under elimination, stored
// densely and unreduced. It remembers which columns may be nonzero.
type Accumulator struct {
	field   *Field
	lanes   int
	sums    []int64 // by column, then slot; any representatives
	touched []byte
}

// Reset sets the field, the lanes (Lanes or half that) and the number of
// columns. All columns must have been taken.
func (a *Accumulator) Reset(f *Field, lanes, columns int) {
	a.field, a.lanes = f, lanes
	a.sums, a.touched = zeros(a.sums, lanes*columns), zeros(a.touched, columns)
}

// zeros returns n zeros, in the memory of s if that is enough. All of s is zero.
func zeros[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+min(n/2, 1<<20))
	}
	return s[:n]
}

func (a *Accumulator) column(col uint32) []int64 { return a.sums[int(col)*a.lanes:][:a.lanes] }

// Touch makes Next stop at the column.
func (a *Accumulator) Touch(col uint32) { a.touched[col] = 1 }

// Next returns the first column, from this one on, that was written or touched
// since it was last taken. If there is none it returns the number of columns.
func (a *Accumulator) Next(from uint32) uint32 {
	if int(from) < len(a.touched) && a.touched[from] != 0 {
		return from
	}
	return a.search(from)
}

func (a *Accumulator) search(from uint32) uint32 {
	if i := bytes.IndexByte(a.touched[from:], 1); i >= 0 {
		return from + uint32(i)
	}
	return uint32(len(a.touched))
}

// Put writes a row to a lane that is zero in these columns, so that Take
// returns coefs there.
func (a *Accumulator) Put(lane int, cols []uint32, coefs []Signed) {
	sums, touched, lanes, at := a.sums, a.touched, a.lanes, slot(lane)
	for k, c := range coefs[:len(cols)] {
		col := int(cols[k])
		sums[col*lanes+at], touched[col] = -int64(c), 1
	}
}

// Take clears a column and returns one bit for each lane in which it was not
// zero. If there is any, dst is the column's negative, with no valid Offset.
func (a *Accumulator) Take(dst *Factor, col uint32) uint32 {
	if a.touched[col] == 0 {
		return 0
	}
	a.touched[col] = 0
	switch src := &a.sums[int(col)*a.lanes]; {
	case simd.Active < simd.AVX2:
		return takeGo(a.field, &dst.Pack, a.column(col))
	case a.lanes == Lanes:
		return take16AVX2(&a.field.P, &dst.Pack, src)
	default:
		return take8AVX2(&a.field.P, &dst.Pack, src)
	}
}

func takeGo(f *Field, dst *Pack, src []int64) (nonzero uint32) {
	for lane := range src {
		dst[lane] = f.Signed(f.ReduceInt(-f.fold(src[slot(lane)])))
		if dst[lane] != 0 {
			nonzero |= 1 << lane
		}
	}
	clear(src)
	return nonzero
}

// stripe is how many columns stay in the first-level cache while rows pass
// over them, foldEvery at a time.
const stripe = 128

// Add adds a rectangle of a matrix, each row times its factor: for k in
// [from, to), a row has coefs[Offset+k] in column cols[k]. The assembly checks
// neither these places nor the columns, which must be distinct.
func (a *Accumulator) Add(rows []Factor, coefs []Signed, cols []uint32, from, to int) {
	for len(rows) > 0 && from < to {
		end := to
		if len(rows) > foldEvery && to-from > stripe+stripe/2 {
			end = from + stripe
		}
		switch part := cols[from:end]; {
		case simd.Active < simd.AVX2:
			for r := 0; r < len(rows); r += foldEvery {
				a.scatterGo(rows[r:min(len(rows), r+foldEvery)], coefs, part, from)
			}
		case a.lanes == Lanes:
			scatter16AVX2(&a.field.P, &a.sums[0], &a.touched[0], &part[0], len(part), &rows[0].Pack, len(rows), &coefs[0], end)
		default:
			scatter8AVX2(&a.field.P, &a.sums[0], &a.touched[0], &part[0], len(part), &rows[0].Pack, len(rows), &coefs[0], end)
		}
		from = end
	}
}

// scatterGo is Add for at most foldEvery rows, with cols cut to the rectangle.
func (a *Accumulator) scatterGo(rows []Factor, coefs []Signed, cols []uint32, from int) {
	for k, col := range cols {
		a.touched[col] = 1
		var column [foldEvery]int64
		for r := range rows {
			column[r] = int64(coefs[int(rows[r].Offset)+from+k])
		}
		for lane, f := 0, a.field; lane < a.lanes; lane += 4 {
			s := (*[6]int64)(a.column(col)[slot(lane):])
			s0, s1, s2, s3 := f.fold(s[0]), f.fold(s[4]), f.fold(s[1]), f.fold(s[5])
			for r := range rows {
				c, x := column[r%foldEvery], (*[4]Signed)(rows[r].Pack[lane:])
				s0 += c * int64(x[0])
				s1 += c * int64(x[1])
				s2 += c * int64(x[2])
				s3 += c * int64(x[3])
			}
			s[0], s[4], s[1], s[5] = s0, s1, s2, s3
		}
	}
}
