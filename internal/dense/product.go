package dense

import (
	"context"
	"sync"

	"github.com/rootbox-dev/rootbox/run"
)

// A complex product is computed as a real one: a row of parts (re, im, …) times
// a matrix in which each entry x+iy has become the block [x y; −y x].

// Mul resizes c and sets it to op(a)·op(b).
//
// With inner dimension k, each real part of c is a sum of the k products (2k
// if complex) of real parts that define it, added in some order, with or
// without fusing. The error bound for dot products therefore holds.
func Mul[T Scalar](ctx context.Context, opt run.Options, c, a *Mat[T], opA Op, b *Mat[T], opB Op) error {
	rows, _ := a.shape(opA)
	_, cols := b.shape(opB)
	c.Reset(rows, cols)
	return MulAdd(ctx, opt, c, 1, a, opA, b, opB)
}

// MulAdd adds alpha·op(a)·op(b) to c. For alpha = ±1 it rounds as Mul does,
// with c's entry as one more term.
func MulAdd[T Scalar](ctx context.Context, opt run.Options, c *Mat[T], alpha float64, a *Mat[T], opA Op, b *Mat[T], opB Op) error {
	return product[T]{c: *c, a: *a, b: *b, opA: opA, opB: opB, alpha: alpha}.add(ctx, opt)
}

// AddGram adds op(a)ᴴ·op(a) to the Hermitian matrix g, which stays exactly
// Hermitian. So Plain adds aᴴa, and Adjoint adds aaᴴ.
func AddGram[T Scalar](ctx context.Context, opt run.Options, g, a *Mat[T], op Op) error {
	err := product[T]{c: *g, a: *a, b: *a, opA: !op, opB: op, alpha: 1, upper: true}.add(ctx, opt)
	for i := range g.Rows {
		row := g.Row(i)
		for j := range i {
			row[j] = conj(g.At(j, i))
		}
		re, _ := parts(row[i])
		row[i] = join[T](re, 0)
	}
	return err
}

// A product is the update c += alpha·op(a)·op(b).
type product[T Scalar] struct {
	c, a, b  Mat[T]
	opA, opB Op
	alpha    float64
	upper    bool // entries below c's diagonal may be left with any value
}

const (
	// A task covers taskRows×taskCols float64s of c, in passes of passDepth
	// terms, so that a strip of b stays in the first cache and a in the second.
	taskRows, taskCols, passDepth = 32 * tileRows, 256, 128
	// Work is counted in real multiply-adds. Below minPacked, packing costs
	// more than it saves; below minThreaded, waking a thread does.
	minPacked, minThreaded = 1 << 11, 1 << 21
)

func (p product[T]) add(ctx context.Context, opt run.Options) error {
	rows, depth := p.a.shape(p.opA)
	inner, cols := p.b.shape(p.opB)
	mustMatch(rows == p.c.Rows && cols == p.c.Cols && depth == inner)
	work := rows * cols * depth * width[T]() * width[T]()
	if work < minPacked {
		p.addSmall(depth)
		return nil
	}
	if work < minThreaded {
		opt.Threads = 1
	}
	return p.addPacked(ctx, opt)
}

func (p *product[T]) addSmall(depth int) {
	alpha := join[T](p.alpha, 0)
	for i := range p.c.Rows {
		row, from := p.c.Row(i), 0
		if p.upper {
			from = i
		}
		for k := range depth {
			x := p.a.entry(p.opA, i, k)
			if p.alpha != 1 {
				x *= alpha
			}
			if p.opB == Plain {
				axpy(row[from:], x, p.b.Row(k)[from:], Plain)
				continue
			}
			for j := from; j < len(row); j++ {
				row[j] += x * conj(p.b.At(j, k))
			}
		}
	}
}

func (p product[T]) addPacked(ctx context.Context, opt run.Options) error {
	span := taskCols / width[T]()
	across := ceilDiv(p.c.Cols, span)
	return opt.For(ctx, across*ceilDiv(p.c.Rows, taskRows), func(_, task int) error {
		q := p
		top, left := task/across*taskRows, task%across*span
		rows, cols := min(taskRows, q.c.Rows-top), min(span, q.c.Cols-left)
		if q.upper {
			rows = min(rows, left+cols-top)
		}
		if rows <= 0 {
			return nil
		}
		return q.addBlock(ctx, top, left, rows, cols)
	})
}

// A packing is one task's scratch space.
type packing struct {
	a     [taskRows * packedStride]float64
	strip [passDepth * maxTileCols]float64
	edge  [tileRows * maxTileCols]float64
}

const (
	packedStride = passDepth + 8 // not a power of two, to spread rows over the cache
	maxTileCols  = 32
)

var packings = sync.Pool{New: func() any { return new(packing) }}

func (p *product[T]) addBlock(ctx context.Context, top, left, rows, cols int) error {
	buf := packings.Get().(*packing)
	defer packings.Put(buf)
	w, nr := width[T](), tileCols()
	_, depth := p.a.shape(p.opA)
	for k := 0; k < depth; k += passDepth / w {
		if err := ctx.Err(); err != nil {
			return err
		}
		terms := min(passDepth/w, depth-k)
		packed := Mat[T]{rows, terms, packedStride / w, scalars[T](buf.a[:])}
		packed.fill(p.a.block(p.opA, top, k, rows, terms), p.opA)
		clear(buf.a[rows*packedStride : ceilDiv(rows, tileRows)*tileRows*packedStride])
		for j := left; j < left+cols; j += nr / w {
			span := min(nr/w, left+cols-j)
			p.packStrip(buf.strip[:terms*w*nr], nr, k, j, terms, span)
			for i := 0; i < rows && (!p.upper || top+i < j+span); i += tileRows {
				c, a := floats(p.c.Data[(top+i)*p.c.Stride+j:]), buf.a[i*packedStride:]
				if i+tileRows <= rows && span*w == nr {
					tile(c, p.c.Stride*w, a, packedStride, 1, buf.strip[:], nr, terms*w)
					continue
				}
				clear(buf.edge[:tileRows*nr])
				tile(buf.edge[:], nr, a, packedStride, 1, buf.strip[:], nr, terms*w)
				for r := range min(tileRows, rows-i) {
					axpy(c[r*p.c.Stride*w:], 1, buf.edge[r*nr:][:span*w], Plain)
				}
			}
		}
	}
	return nil
}

// packStrip writes the real form of the terms×span block of alpha·op(b) at
// (k, j) into strip, whose rows have nr entries.
func (p *product[T]) packStrip(strip []float64, nr, k, j, terms, span int) {
	w := width[T]()
	if span*w < nr {
		clear(strip)
	}
	packed := Mat[T]{terms, span, nr, scalars[T](strip)}
	packed.fill(p.b.block(p.opB, k, j, terms, span), p.opB)
	if w == 2 {
		for ; len(strip) > 0; strip = strip[2*nr:] {
			x, ix := scalars[complex128](strip[:nr]), scalars[complex128](strip[nr:2*nr])
			for i, z := range x[:span] {
				ix[i] = complex(-imag(z), real(z))
			}
		}
	}
	if p.alpha != 1 {
		scale(packed.Data, p.alpha)
	}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
