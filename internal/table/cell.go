package table

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/rootbox-dev/rootbox/internal/text"
	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// A grid holds the text of a table's cells end to end, row by row.
type grid struct {
	text   string
	starts []uint32 // of each cell, and the end of the last
	lines  []uint32 // of each row in the file
	width  int
	// commaFault says why a comma cannot be read as a decimal mark; "" if it can.
	commaFault string
}

func (g *grid) cell(k int) string { return g.text[g.starts[k]:g.starts[k+1]] }

var mayBeThousands = regexp.MustCompile(`^[+-]?[1-9]\d{0,2},\d{3}$`)

// judgeCommas decides for the whole file whether commas are decimal marks.
func (g *grid) judgeCommas(separator rune) {
	if !strings.Contains(g.text, ",") {
		return
	}
	decimal := separator == ';'
	for k := range len(g.starts) - 1 {
		switch cell := g.cell(k); {
		case strings.Contains(cell, ".") && isNumber(cell):
			g.commaFault = fmt.Sprintf("has a comma, but line %d has a point in %q; use one decimal mark and no thousands separators",
				g.lines[k/g.width], text.Clip(cell))
			return
		case !decimal && strings.Contains(cell, ","):
			decimal = isNumber(cell) && !mayBeThousands.MatchString(cell)
		}
	}
	if !decimal {
		g.commaFault = "is ambiguous; write decimals with a point and no thousands separators"
	}
}

// textCells is one column of a grid.
type textCells struct {
	*grid
	column int
}

func (c textCells) at(row int) string { return c.cell(row*c.width + c.column) }

func (c textCells) place(row int) string {
	return fmt.Sprintf("line %d (data row %d)", c.lines[row], row+1)
}

func (c textCells) float(row int) (complex128, error) {
	cell := c.at(row)
	z, err := parse(cell)
	if err == nil && c.commaFault != "" && strings.Contains(cell, ",") {
		return 0, run.Inputf("%q %s", text.Clip(cell), c.commaFault)
	}
	return z, err
}

func (c textCells) exact(row int) poly.Number {
	x, _ := poly.ParseNumber(spell(c.at(row))) // parse accepts no more than ParseNumber does.
	return x
}

// spell rewrites decimal commas, and the truth values of pandas and Excel.
func spell(cell string) string {
	switch {
	case strings.EqualFold(cell, "true"):
		return "1"
	case strings.EqualFold(cell, "false"):
		return "0"
	}
	return strings.ReplaceAll(cell, ",", ".")
}

// parse returns the float nearest to a cell, taking a comma as a decimal mark.
func parse(cell string) (complex128, error) {
	if x, ok := parseOrdinary(cell); ok {
		return complex(x, 0), nil
	}
	if cell == "" {
		return 0, run.Inputf("the cell is empty")
	}
	spelled := spell(cell)
	re, im := text.SplitComplex(spelled)
	if x, ok := parseOrdinary(re); ok {
		if y, ok := parseOrdinary(im); ok {
			return complex(x, y), nil
		}
	}
	if errs := errors.Join(checkRange(re, cell), checkRange(im, cell)); errs != nil {
		return 0, errs
	}
	exact, err := poly.ParseNumber(spelled)
	if errors.Is(err, run.ErrLimit) {
		return 0, err
	}
	if err != nil {
		return 0, run.Inputf("%q is not a number", text.Clip(cell))
	}
	return finite(exact.Complex128())
}

// parseOrdinary parses a decimal that is neither huge nor tiny. Both zeros
// become +0, as they do when read exactly.
func parseOrdinary(s string) (float64, bool) {
	plain := true // no exponent
	for i := range len(s) {
		switch c := s[i]; {
		case c == 'e' || c == 'E':
			plain = false
		case (c < '0' || c > '9') && c != '.' && c != '-' && c != '+':
			return 0, false
		}
	}
	x, err := strconv.ParseFloat(s, 64)
	if x == 0 {
		x = 0
	}
	return x, err == nil && len(s) <= maxCellBytes && (x != 0 || plain || len(s)-strings.IndexAny(s, "eE") <= len("e-999"))
}

// maxCellBytes is enough for any float64 written out in full.
const maxCellBytes = 2000

// checkRange refuses, without expanding it, a part that would be costly to hold exactly.
func checkRange(part, cell string) error {
	if len(part) > maxCellBytes {
		return run.Limitf("%q is over the limit of %d characters", text.Clip(cell), maxCellBytes)
	}
	if longExponent.MatchString(part) {
		return run.Inputf("%q is outside the range of floating point", text.Clip(cell))
	}
	return nil
}

var longExponent = regexp.MustCompile(`\d[eE][+-]?0*[1-9]\d{3}`)

func finite(z complex128) (complex128, error) {
	switch sum := real(z)*0 + imag(z)*0; {
	case math.IsNaN(real(z)) || math.IsNaN(imag(z)):
		return 0, run.Inputf("the value is NaN")
	case sum != 0:
		return 0, run.Inputf("the value is outside the range of floating point")
	}
	return z, nil
}

// isNumber reports whether a cell is a number and could not be a name, as I could.
func isNumber(cell string) bool {
	if !strings.ContainsAny(spell(cell), "0123456789") {
		return false
	}
	_, err := parse(cell)
	return err == nil
}

var missingValue = regexp.MustCompile(`(?i)^\(?([+-]?(nan|inf|infinity)([+-].*)?|na|n/a|null|none|missing|[-?]+|#[a-z/0]+[!?]|#n/a)\)?$`)

// isValue reports whether a cell is a number or the mark of a missing one.
func isValue(cell string) bool { return isNumber(cell) || missingValue.MatchString(cell) }
