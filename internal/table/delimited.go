package table

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rootbox-dev/rootbox/internal/text"
	"github.com/rootbox-dev/rootbox/run"
)

// A record is a row of trimmed cells that are not all empty.
type record struct {
	cells []string
	line  int
}

// width returns the number of cells up to the last that is not empty.
func (r record) width() int {
	n := len(r.cells)
	for n > 1 && r.cells[n-1] == "" {
		n--
	}
	return n
}

// The separators that stand for no character.
const (
	oneColumn rune = 0x1f
	spaces    rune = ' '
)

// scan calls visit on each record of data until it fails. The record's slice
// of cells is reused.
func scan(data []byte, separator rune, visit func(record) error) error {
	reader := csv.NewReader(bytes.NewReader(data))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord, reader.LazyQuotes = separator, -1, true, true
	reader.TrimLeadingSpace = separator != '\t'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return run.Inputf("%w", err)
		}
		// pandas writes a missing value in a lone column as "", which is no empty row.
		keep := separator == oneColumn && cells[0] == "" && quotedAtEnd(data[:reader.InputOffset()])
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
			keep = keep || cells[i] != ""
		}
		if keep {
			line, _ := reader.FieldPos(0)
			if err := visit(record{cells, line}); err != nil {
				return err
			}
		}
	}
}

func quotedAtEnd(data []byte) bool {
	return bytes.HasSuffix(bytes.TrimSuffix(bytes.TrimSuffix(data, []byte("\n")), []byte("\r")), []byte(`"`))
}

func readText(ctx context.Context, r io.Reader, wanted []string) (*Table, error) {
	data, err := text.Read(r, MaxBytes)
	if err != nil {
		return nil, err
	}
	if err := prepare(data); err != nil {
		return nil, err
	}
	separator, sample := chooseSeparator(data)
	top := findTop(sample, wanted)
	if err := checkSize(1, top.width); err != nil {
		return nil, err
	}
	g, err := readGrid(ctx, data, separator, top)
	if err != nil {
		return nil, err
	}
	t := &Table{Rows: len(g.lines), Header: top.names != nil, Notes: top.notes}
	for j := range g.width {
		c := column{cells: textCells{g, j}}
		if t.Header {
			c.name = top.names[j]
		}
		switch {
		case t.Header && j == 0 && g.width > 1 && (c.name == "" || c.name == "Unnamed: 0"): // an index
		case c.name == "" && g.width > 1 && g.isBlank(j):
		default:
			t.columns = append(t.columns, c)
		}
	}
	return t, nil
}

// prepare refuses what is not a text table, and makes a lone CR end a line.
func prepare(data []byte) error {
	if bytes.IndexByte(data[:min(len(data), 256)], 0) >= 0 {
		return run.Inputf("this is not CSV text (UTF-8, or UTF-16 with a byte-order mark) nor a .npy or .npz file")
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		for i, c := range data {
			if c == '\r' && (i+1 == len(data) || data[i+1] != '\n' && data[i+1] != '\r') {
				data[i] = '\n'
			}
		}
	}
	for rest := data; len(rest) > maxLineBytes; {
		end := bytes.LastIndexByte(rest[:maxLineBytes], '\n')
		if end < 0 {
			return run.Limitf("a line is over the limit of %d MB", maxLineBytes>>20)
		}
		rest = rest[end+1:]
	}
	return nil
}

const maxLineBytes = 8 << 20

func readGrid(ctx context.Context, data []byte, separator rune, top top) (*grid, error) {
	rows := bytes.Count(data, []byte("\n")) + 1
	cells := min(rows*top.width, len(data))
	if err := checkSize(min(cells, rows+bytes.Count(data, []byte{byte(separator)})), 1); err != nil {
		return nil, err
	}
	var all strings.Builder
	all.Grow(len(data))
	g := &grid{width: top.width, starts: make([]uint32, 1, min(cells, MaxCells)+1), lines: make([]uint32, 0, rows)}
	err := scan(data, separator, func(r record) error {
		if r.line < top.line || isComment(r) {
			return nil
		}
		if len(r.cells) < g.width || r.width() > g.width {
			found := min(len(r.cells), r.width())
			return run.Inputf("line %d (data row %d), column %d: the row has %s, but the table has %s",
				r.line, len(g.lines)+1, min(found, g.width)+1, count(found, "cell"), count(g.width, "column"))
		}
		for _, cell := range r.cells[:g.width] {
			all.WriteString(cell)
			g.starts = append(g.starts, uint32(all.Len()))
		}
		if g.lines = append(g.lines, uint32(r.line)); len(g.lines)%256 == 0 {
			return ctx.Err()
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	g.text = all.String()
	g.judgeCommas(separator)
	return g, nil
}

// isComment reports whether a record starts with a # that is not that of a
// spreadsheet's error value.
func isComment(r record) bool { return r.cells[0] == "#" || strings.HasPrefix(r.cells[0], "# ") }

func (g *grid) isBlank(column int) bool {
	for row := range g.lines {
		if g.cell(row*g.width+column) != "" {
			return false
		}
	}
	return true
}

// chooseSeparator returns the separator under which the most digits at the
// start of data belong to numbers, and the records that it gives there.
func chooseSeparator(data []byte) (separator rune, sample []record) {
	data = head(data)
	best := -1
	for _, candidate := range []rune{'\t', ';', '|', ',', oneColumn, spaces} {
		var records []record
		_ = scan(data, candidate, func(r record) error { // The full scan reports any error.
			records = append(records, record{slices.Clone(r.cells), r.line})
			return nil
		})
		if score := scoreRecords(records, candidate); score > best {
			best, separator, sample = score, candidate, records
		}
	}
	return separator, sample
}

// head returns enough whole lines of data to hold any title and some rows.
func head(data []byte) []byte {
	end := 0
	for lines := 0; end < len(data) && lines < 400 && (lines < 3 || end < 1<<18); {
		line, _, _ := bytes.Cut(data[end:], []byte("\n"))
		if end += len(line) + 1; len(line) > 1 || len(line) == 1 && line[0] != '\r' {
			lines++
		}
	}
	return data[:min(end, len(data))]
}

// scoreRecords returns twice the digits in numbers, and one more for a lone
// column under a lone name: that is how "1,5" differs from two cells.
func scoreRecords(records []record, separator rune) (score int) {
	bonus := 0
	for i, r := range records {
		for _, cell := range r.cells[:min(len(r.cells), 1000)] {
			if len(r.cells) == 1 && separator != oneColumn || !isNumber(cell) {
				continue
			}
			if separator == oneColumn && score == 0 {
				if i > 0 && !strings.Contains(records[i-1].cells[0], ",") {
					bonus = 1
				} else if strings.Contains(cell, ",") {
					return 0
				}
			}
			for _, c := range spell(cell) {
				if '0' <= c && c <= '9' {
					score += 2
				}
			}
		}
	}
	return score + bonus
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
