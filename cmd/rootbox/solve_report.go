package main

import (
	"fmt"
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
		var re, radius string // All real sides have one radius, a power of ten.
		for i, name := range s.Variables {
			re, radius = root.Re[i].CentreDecimals()
			if coordinates[i] = name + " = " + re; root.Im != nil {
				coordinates[i] += imaginaryPart(root.Im[i])
			}
		}
		remark := "± 1"
		if _, places, ok := strings.Cut(radius, "."); ok {
			remark += fmt.Sprintf("e-%d", len(places))
		}
		if root.Multiplicity > 1 {
			remark += fmt.Sprintf(", multiplicity %d", root.Multiplicity)
		}
		p.linef("%d: %s (%s)", n+1, strings.Join(coordinates, ", "), remark)
	}
}

// imaginaryPart returns what follows a real part, such as " - 2i".
func imaginaryPart(side isolate.Interval) string {
	switch centre, _ := side.CentreDecimals(); {
	case centre == "0":
		return ""
	case centre[0] == '-':
		return " - " + centre[1:] + "i"
	default:
		return " + " + centre + "i"
	}
}
