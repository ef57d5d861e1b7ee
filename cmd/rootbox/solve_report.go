package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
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

// emitRoots is emit for a solution with its boxes. Formatting those can take as
// long as finding them, so it is done on all threads.
func (a *app) emitRoots(s rootbox.Solution) error {
	roots, texts := s.Roots, make([][]byte, len(s.Roots))
	if err := a.options().For(a.ctx, len(roots), func(_, n int) (err error) {
		if a.json {
			texts[n], err = json.Marshal(roots[n])
		} else {
			texts[n] = fmt.Appendf(nil, "%d: %s\n", n+1, describeRoot(s.Variables, roots[n]))
		}
		return err
	}); err != nil {
		return err
	}
	if !a.json {
		return a.emit(nil, func(p *printer) {
			reportCounts(p, &s)
			_, _ = p.Write(bytes.Join(texts, nil)) // p keeps the error.
		})
	}
	// The roots are spliced in, since an encoder would scan them all again.
	s.Roots = nil
	counts, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return a.write(func(w io.Writer) error {
		_, err := fmt.Fprintf(w, `%s,"roots":[%s]}`+"\n", bytes.TrimSuffix(counts, []byte("}")), bytes.Join(texts, []byte(",")))
		return err
	})
}

// describeRoot gives a box as its centre and half its width.
func describeRoot(variables []string, root isolate.Root) string {
	coordinates := make([]string, len(variables))
	for i, name := range variables {
		if coordinates[i] = name + " = " + root.Re[i].CentreDecimal(); root.Im != nil {
			coordinates[i] += imaginaryPart(root.Im[i])
		}
	}
	// All real sides have one radius, a power of ten.
	remark, radius := "± 1", new(big.Rat).Quo(root.Re[0].Width(), big.NewRat(2, 1))
	if places, _ := radius.FloatPrec(); places > 0 {
		remark += fmt.Sprintf("e-%d", places)
	}
	if root.Multiplicity > 1 {
		remark += fmt.Sprintf(", multiplicity %d", root.Multiplicity)
	}
	return fmt.Sprintf("%s (%s)", strings.Join(coordinates, ", "), remark)
}

// imaginaryPart returns what follows a real part, such as " - 2i".
func imaginaryPart(side isolate.Interval) string {
	switch centre := side.CentreDecimal(); {
	case centre == "0":
		return ""
	case centre[0] == '-':
		return " - " + centre[1:] + "i"
	default:
		return " + " + centre + "i"
	}
}
