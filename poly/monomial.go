package poly

import (
	"cmp"
	"fmt"
	"slices"
)

// A Monomial holds one exponent for each variable of its ring.
type Monomial []uint32

// Degree returns the total degree.
func (m Monomial) Degree() int {
	degree := 0
	for _, e := range m {
		degree += int(e)
	}
	return degree
}

// Mul returns m·n. It panics if an exponent reaches 2³².
func (m Monomial) Mul(n Monomial) Monomial {
	return m.mulInto(make(Monomial, len(m)), n)
}

func (m Monomial) mulInto(product, n Monomial) Monomial {
	for i, e := range m {
		if product[i] = e + n[i]; product[i] < e {
			panic("poly: exponent overflow")
		}
	}
	return product
}

// Divides reports whether m divides n.
func (m Monomial) Divides(n Monomial) bool {
	for i, e := range m {
		if e > n[i] {
			return false
		}
	}
	return true
}

// Quo returns m/n, where n divides m.
func (m Monomial) Quo(n Monomial) Monomial {
	quotient := make(Monomial, len(m))
	for i, e := range m {
		quotient[i] = e - n[i]
	}
	return quotient
}

// LCM returns the least common multiple of m and n.
func (m Monomial) LCM(n Monomial) Monomial {
	lcm := make(Monomial, len(m))
	for i, e := range m {
		lcm[i] = max(e, n[i])
	}
	return lcm
}

// Key returns a string that identifies m among its ring's monomials, for maps.
func (m Monomial) Key() string { return string(m.appendKey(make([]byte, 0, len(m)))) }

func (m Monomial) appendKey(key []byte) []byte {
	for _, e := range m {
		for ; e >= 0x80; e >>= 7 {
			key = append(key, byte(e)|0x80)
		}
		key = append(key, byte(e))
	}
	return key
}

// An Order is a monomial order. In each, the first variable is the greatest.
type Order int

// The named orders. Positive values are those of Elimination.
const (
	GrevLex Order = 0
	GrLex   Order = -1
	Lex     Order = -2
)

// Elimination returns the block order that eliminates the first k variables:
// grevlex on them, with ties broken by grevlex on the others.
func Elimination(k int) Order { return Order(k) }

// Eliminated returns k for Elimination(k), and 0 for the named orders.
func (o Order) Eliminated() int { return max(int(o), 0) }

func (o Order) String() string {
	if o > 0 {
		return fmt.Sprintf("elimination(%d)", int(o))
	}
	return [...]string{"grevlex", "grlex", "lex"}[-o]
}

// Compare returns −1, 0 or +1 as a is less than, equal to or greater than b.
func (o Order) Compare(a, b Monomial) int {
	switch o {
	case Lex:
		return slices.Compare(a, b)
	case GrLex:
		return cmp.Or(cmp.Compare(a.Degree(), b.Degree()), slices.Compare(a, b))
	}
	if c := compareGrevLex(a[:o], b[:o]); c != 0 {
		return c
	}
	return compareGrevLex(a[o:], b[o:])
}

func compareGrevLex(a, b Monomial) int {
	if c := cmp.Compare(a.Degree(), b.Degree()); c != 0 {
		return c
	}
	for i := len(a) - 1; i >= 0; i-- {
		if a[i] != b[i] {
			return cmp.Compare(b[i], a[i])
		}
	}
	return 0
}
