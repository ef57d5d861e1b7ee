package main

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/rootbox-dev/rootbox"
	"github.com/rootbox-dev/rootbox/isolate"
)

func reportCounts(p *printer, s *rootbox.Solution) {
	basis := fmt.Sprintf("(%s, by the %s route)", s.Certainty, s.Route)
	switch {
	case s.Dimension < 0:
		p.linef("No solutions, real or complex %s.", basis)
	case s.Dimension > 0:
		p.linef("Infinitely many complex solutions: they form a set of dimension %d %s.", s.Dimension, basis)
		p.linef("Its real solutions are not counted. To get isolated roots, add equations.")
	case *s.Distinct == *s.Degree:
		p.linef("Solutions: %d complex, of which %d real %s.", *s.Distinct, *s.Real, basis)
	default:
		p.linef("Solutions: %d complex (%d with multiplicity), of which %d real %s.", *s.Distinct, *s.Degree, *s.Real, basis)
	}
}

// reportRoots prints each box on one line, as its centre and half its width.
func reportRoots(p *printer, s *rootbox.Solution) {
	for n, root := range s.Roots {
		coordinates := make([]string, len(s.Variables))
		for i, x := range root.Centre() {
			coordinates[i] = s.Variables[i] + " = " + exactDecimal(x.Re())
			if im := x.Im(); im.Sign() != 0 {
				coordinates[i] += map[int]string{-1: " - ", +1: " + "}[im.Sign()] + exactDecimal(new(big.Rat).Abs(im)) + "i"
			}
		}
		side := root.Re[0]
		digits, _ := new(big.Rat).Sub(side.Hi, side.Centre()).FloatPrec() // The radius is a power of ten.
		remark := strings.TrimSuffix(fmt.Sprintf("± 1e%d", -digits), "e0")
		if root.Multiplicity > 1 {
			remark += fmt.Sprintf(", multiplicity %d", root.Multiplicity)
		}
		p.linef("%d: %s (%s)", n+1, strings.Join(coordinates, ", "), remark)
	}
}

func exactDecimal(x *big.Rat) string {
	decimal, _ := isolate.Interval{Lo: x, Hi: x}.Decimals()
	return decimal
}
