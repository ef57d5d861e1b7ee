package omega

import (
	"slices"

	"github.com/rootbox-dev/rootbox/poly"
)

// addTimes returns sum + x·y.
func (c *calculator) addTimes(sum, x, y poly.Number) poly.Number {
	if x.IsZero() || y.IsZero() {
		return sum
	}
	words := float64(x.BitLen()+y.BitLen()+sum.BitLen()) / 64 // Reducing a fraction is quadratic.
	if !c.spend(stepCost + words*(500+4*words)) {
		return sum
	}
	return sum.Add(x.Mul(y))
}

// An echelon is a list of rows, each with a leading 1 that is 0 in the later ones.
type echelon struct {
	rows  [][]poly.Number
	leads []int
}

// add reduces a row, and keeps it if anything is left.
func (e *echelon) add(c *calculator, row []poly.Number) bool {
	row = slices.Clone(row)
	for i, earlier := range e.rows {
		factor := row[e.leads[i]].Neg()
		for k, x := range earlier {
			row[k] = c.addTimes(row[k], factor, x)
		}
	}
	lead := slices.IndexFunc(row, func(x poly.Number) bool { return !x.IsZero() })
	if lead < 0 || c.err != nil {
		return false
	}
	inverse := row[lead].Inv()
	for k, x := range row {
		row[k] = c.addTimes(poly.Number{}, inverse, x)
	}
	e.rows, e.leads = append(e.rows, row), append(e.leads, lead)
	return true
}

// independent returns the indices of a greatest set of independent rows: the
// earliest, once the preferred ones have had their turn.
func (c *calculator) independent(m [][]poly.Number, preferred []int) (rows []int) {
	var e echelon
	order := slices.Clone(preferred)
	for i := range m {
		if !slices.Contains(preferred, i) {
			order = append(order, i)
		}
	}
	for _, i := range order {
		if len(rows) < len(m[i]) && e.add(c, m[i]) {
			rows = append(rows, i)
		}
	}
	return rows
}

// solve returns m⁻¹b for a regular m.
func (c *calculator) solve(m [][]poly.Number, b []poly.Number) []poly.Number {
	var e echelon
	for i, row := range m {
		e.add(c, append(slices.Clip(row), b[i].Neg()))
	}
	x := append(make([]poly.Number, len(m)), poly.Int(1))
	for i := len(e.rows) - 1; i >= 0 && c.err == nil; i-- {
		x[e.leads[i]] = c.dot(e.rows[i], x).Neg()
	}
	return x[:len(m)]
}

// shortest returns the shortest x that minimises |m·x − b|. It is Rᴴy for the
// independent rows R of m, and mRᴴ has independent columns.
func (c *calculator) shortest(m [][]poly.Number, b []poly.Number) []poly.Number {
	rows := c.independent(m, nil)
	switch {
	case c.err != nil:
		return nil
	case len(rows) == 0:
		return make([]poly.Number, len(m[0]))
	case len(rows) == len(m[0]):
		return c.fit(m, b)
	}
	var r [][]poly.Number
	for _, i := range rows {
		r = append(r, m[i])
	}
	return c.apply(adjoint(r), c.fit(c.timesAdjoint(m, r), b))
}

// fit returns the x that minimises |m·x − b|, for m with independent columns.
func (c *calculator) fit(m [][]poly.Number, b []poly.Number) []poly.Number {
	if len(m) == len(m[0]) {
		return c.solve(m, b)
	}
	a := adjoint(m)
	return c.solve(c.timesAdjoint(a, a), c.apply(a, b))
}

// timesAdjoint returns a·bᴴ.
func (c *calculator) timesAdjoint(a, b [][]poly.Number) [][]poly.Number {
	columns := make([][]poly.Number, len(b))
	for k, row := range b {
		columns[k] = conjugates(c.apply(a, conjugates(row)))
	}
	return adjoint(columns)
}

func (c *calculator) apply(m [][]poly.Number, x []poly.Number) []poly.Number {
	y := make([]poly.Number, len(m))
	for i, row := range m {
		y[i] = c.dot(row, x)
	}
	return y
}

func (c *calculator) dot(x, y []poly.Number) (sum poly.Number) {
	for i := range x {
		sum = c.addTimes(sum, x[i], y[i])
	}
	return sum
}

func adjoint(m [][]poly.Number) [][]poly.Number {
	a := make([][]poly.Number, len(m[0]))
	for _, row := range m {
		for k, x := range row {
			a[k] = append(a[k], x.Conj())
		}
	}
	return a
}

func conjugates(x []poly.Number) []poly.Number {
	y := make([]poly.Number, len(x))
	for i := range x {
		y[i] = x[i].Conj()
	}
	return y
}
