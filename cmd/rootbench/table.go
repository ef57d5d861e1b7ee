package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
)

const blank = "–"

// A ratio is a cell that says how many times faster rootbox was than a peer.
type ratio struct{ peer, ours measurement }

func (r ratio) known() bool { return r.peer.output != "" && r.ours.finished() }

func (r ratio) value() float64 { return r.peer.seconds / r.ours.seconds }

func (r ratio) String() string {
	switch {
	case !r.known():
		return blank
	case r.peer.timedOut:
		return fmt.Sprintf("> %.1fx", r.value())
	}
	return fmt.Sprintf("%.1fx", r.value())
}

// String gives the time and the peak memory.
func (m measurement) String() string {
	switch {
	case m.output == "":
		return blank
	case m.timedOut:
		return fmt.Sprintf("> %.0f s", m.seconds)
	case m.megabytes == 0:
		return fmt.Sprintf("%.3g s", m.seconds)
	}
	return fmt.Sprintf("%.3g s, %.0f MB", m.seconds, m.megabytes)
}

// A table prints its rows as they are measured, and averages its ratios.
type table struct {
	ratios [][]float64 // by column
}

func newTable(headings ...string) *table {
	printRow(headings)
	fmt.Println("|" + strings.Repeat("---|", len(headings)))
	return &table{make([][]float64, len(headings))}
}

func (t *table) row(cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		if r, ok := cell.(ratio); ok && r.known() {
			t.ratios[i] = append(t.ratios[i], r.value())
		}
		texts[i] = fmt.Sprint(cell)
	}
	printRow(texts)
}

// close prints the geometric mean of each column of ratios.
func (t *table) close() {
	means := make([]string, len(t.ratios))
	for i, column := range t.ratios {
		product := 1.0
		for _, r := range column {
			product *= math.Pow(r, 1/float64(len(column)))
		}
		if len(column) > 1 {
			means[0], means[i] = "Geometric mean", fmt.Sprintf("**%.1fx**", product)
		}
	}
	if means[0] != "" {
		printRow(means)
	}
	fmt.Println()
}

func printRow(cells []string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// tabulate prints one table for each thread count, with a row for each file.
// measure returns the cells after the input's name.
func (b *bench) tabulate(files, headings []string, measure func(file string, threads int) ([]any, error)) error {
	for _, threads := range b.threads {
		t := newTable(append([]string{fmt.Sprintf("Threads: %d", threads)}, headings...)...)
		for _, file := range files {
			cells, err := measure(file, threads)
			if err != nil {
				return err
			}
			t.row(append([]any{inputName(file)}, cells...)...)
		}
		t.close()
	}
	return nil
}

// compare runs check if both programs finished, and records a disagreement.
func (b *bench) compare(file string, peer, ours measurement, check func(peer, ours []byte) error) error {
	if !peer.finished() || !ours.finished() {
		return nil
	}
	theirs, err := peer.read()
	if err != nil {
		return err
	}
	answer, err := ours.read()
	if err != nil {
		return err
	}
	if err := check(theirs, answer); err != nil {
		b.disagree = append(b.disagree, fmt.Errorf("%s: the answers disagree: %w", inputName(file), err))
	}
	return nil
}

func inputName(file string) string {
	return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
}
