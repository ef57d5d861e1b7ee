package groebner

import (
	"context"
	"io"
	"math/big"
	"math/bits"
	"slices"
	"strconv"

	"github.com/rootbox-dev/rootbox/run"
)

// pieceBytes is about how much text one goroutine prints at a time.
const pieceBytes = 1 << 17

// A piece is the terms numbered [from, to) of one polynomial.
type piece struct{ poly, from, to int }

// Write writes the basis as a system file, as poly.System.Write would, on all
// threads and with little memory.
func (b *Basis) Write(ctx context.Context, w io.Writer, opt run.Options) error {
	header := b.Ring.AppendHeader(nil)
	if len(b.Leading) == 0 {
		header = append(header, '0')
	}
	if _, err := w.Write(header); err != nil {
		return err
	}
	if err := b.WriteList(ctx, w, ",\n", opt); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// WriteList writes the polynomials with a separator between them.
func (b *Basis) WriteList(ctx context.Context, w io.Writer, separator string, opt run.Options) error {
	names := make([][]byte, len(b.terms.Monomials)) // empty for 1
	for k, m := range b.terms.Monomials {
		if m.Degree() > 0 {
			names[k] = b.Ring.AppendMonomial([]byte{'*'}, m)
		}
	}
	pieces := b.pieces()
	// Each piece is printed in parallel and written in turn.
	turns := make([]chan struct{}, len(pieces)+1)
	for i := range turns {
		turns[i] = make(chan struct{})
	}
	close(turns[0])
	ctx, fail := context.WithCancel(ctx)
	defer fail()
	texts := make([][]byte, opt.Workers())
	return opt.For(ctx, len(pieces), func(worker, i int) error {
		text := texts[worker][:0]
		for _, p := range pieces[i] {
			if p.from == 0 && p.poly > 0 {
				text = append(text, separator...)
			}
			text = b.appendPiece(text, p, names)
		}
		texts[worker] = text
		select {
		case <-turns[i]:
		case <-ctx.Done():
			return ctx.Err()
		}
		_, err := w.Write(text)
		if err != nil {
			fail()
			return err
		}
		close(turns[i+1])
		return nil
	})
}

// pieces cuts the basis into runs of about pieceBytes of text.
func (b *Basis) pieces() (runs [][]piece) {
	room := 0
	for i := range b.Leading {
		size := 16 + 2*len(b.Ring.Vars)
		if b.vectors != nil {
			size += max(b.vectors[i].Den.BitLen(), b.vectors[i].Num[len(b.vectors[i].Num)-1].BitLen()) / 2
		}
		for from := 0; from < b.length(i); {
			if room <= 0 {
				runs, room = append(runs, nil), pieceBytes
			}
			to := min(b.length(i), from+1+pieceBytes/size)
			runs[len(runs)-1] = append(runs[len(runs)-1], piece{i, from, to})
			from, room = to, room-(to-from)*size
		}
	}
	return runs
}

func (b *Basis) appendPiece(text []byte, p piece, names [][]byte) []byte {
	switch {
	case b.gaussian:
		terms := b.exact(p.poly, p.from, p.to).over(b.vectors[p.poly].Den)
		if len(terms) == 0 {
			return text
		}
		printed := b.Ring.Append(nil, terms)
		if p.from > 0 && printed[0] != '-' {
			text = append(text, '+')
		}
		return append(text, printed...)
	case b.Ring.Char == 0:
		return b.appendFractions(text, p, names)
	}
	row := b.terms.Polys[p.poly]
	for k := p.from; k < p.to; k++ {
		if c := row.Coefs[k]; c != 0 {
			if k > 0 {
				text = append(text, '+')
			}
			text = appendName(strconv.AppendUint(text, uint64(c), 10), c == 1, names[row.Support[k]])
		}
	}
	return text
}

// appendName appends a monomial to its coefficient, or in place of a 1.
func appendName(text []byte, one bool, name []byte) []byte {
	if one && len(name) > 0 {
		return append(text[:len(text)-1], name[1:]...)
	}
	return append(text, name...)
}

// gcdBlock is how many fractions share one long GCD.
const gcdBlock = 48

func (b *Basis) appendFractions(text []byte, p piece, names [][]byte) []byte {
	v, support := b.vectors[p.poly], b.terms.Polys[p.poly].Support
	if p.from == 0 {
		text, p.from = appendName(append(text, '1'), true, names[support[0]]), 1
	}
	var shared, common, num, den big.Int
	denominators := map[string][]byte{} // by what they were divided by
	var key []byte
	for k := p.from; k < p.to; k++ {
		if (k-p.from)%gcdBlock == 0 {
			sharedFactors(&shared, v.Num[k:min(k+gcdBlock, p.to)], v.Den)
		}
		switch v.Num[k].Sign() {
		case 0:
			continue
		case +1:
			text = append(text, '+')
		}
		gcd(&common, &v.Num[k], &shared)
		text = num.Quo(&v.Num[k], &common).Append(text, 10)
		key = common.FillBytes(slices.Grow(key[:0], common.BitLen()/8+1)[:common.BitLen()/8+1])
		below, known := denominators[string(key)]
		if !known {
			if den.Quo(v.Den, &common).BitLen() > 1 {
				below = den.Append([]byte{'/'}, 10)
			}
			denominators[string(key)] = below
		}
		text = appendName(append(text, below...), below == nil && num.BitLen() == 1, names[support[k]])
	}
	return text
}

// sharedFactors sets z to the GCD of den and the product of the nonzero nums.
// Each of them has the same GCD with z as with den, and z is mostly short.
func sharedFactors(z *big.Int, nums []big.Int, den *big.Int) {
	if den.IsUint64() {
		z.Set(den)
		return
	}
	var product, quotient big.Int
	z.SetInt64(1)
	for k := range nums {
		if nums[k].Sign() != 0 {
			quotient.QuoRem(product.Mul(z, &nums[k]), den, z)
		}
	}
	z.GCD(nil, nil, z, den)
}

// gcd sets z to the GCD of x and y > 0, with no allocation if y is short.
func gcd(z, x, y *big.Int) {
	if len(y.Bits()) > 1 {
		z.GCD(nil, nil, x, y)
		return
	}
	var a uint
	for _, word := range slices.Backward(x.Bits()) {
		a = bits.Rem(a, uint(word), uint(y.Uint64()))
	}
	b := uint(y.Uint64())
	for a != 0 {
		a, b = b%a, a
	}
	z.SetUint64(uint64(b))
}
