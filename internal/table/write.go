package table

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/rootbox-dev/rootbox/internal/dense"
)

// WriteCSV writes a header and the rows of m, in digits that read back to the
// same bits. A column with any imaginary part is written as Python does, as in
// (1.5-2j). A name that a spreadsheet would run as a formula, or that would be
// read back as a number, gets a leading apostrophe.
func WriteCSV(w io.Writer, names []string, m *dense.Matrix) error {
	out, cells, isComplex := csv.NewWriter(w), make([]string, m.Cols), make([]bool, m.Cols)
	for j, name := range names {
		if cells[j] = name; strings.IndexAny(strings.TrimSpace(name), "=+-@") == 0 || strings.IndexAny(name, "\t\r") == 0 || isNumber(name) {
			cells[j] = "'" + name
		}
		for i := 0; i < m.Rows && !isComplex[j]; i++ {
			isComplex[j] = imag(m.At(i, j)) != 0
		}
	}
	err := out.Write(cells)
	for i := 0; i < m.Rows && err == nil; i++ {
		for j, z := range m.Row(i) {
			if isComplex[j] {
				cells[j] = strings.Replace(strconv.FormatComplex(z, 'g', -1, 128), "i)", "j)", 1)
			} else {
				cells[j] = strconv.FormatFloat(real(z), 'g', -1, 64)
			}
		}
		err = out.Write(cells)
	}
	out.Flush()
	return out.Error()
}
