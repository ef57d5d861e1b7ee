package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rootbox-dev/rootbox/isolate"
	"github.com/rootbox-dev/rootbox/poly"
)

type solveAnswer struct {
	Route        string
	Degree, Real int
	Roots        []isolate.Box
}

// decode returns a finished run's JSON answer, or else the zero value.
func decode[T any](m measurement) (answer T, err error) {
	if !m.finished() {
		return answer, nil
	}
	data, err := m.read()
	if err != nil {
		return answer, err
	}
	return answer, json.Unmarshal(data, &answer)
}

func runSolve(b *bench, files []string) error {
	headings := []string{"Degree", "msolve", "`--route exact`", "Ratio", "Default", "Ratio", "Its route", "`count`"}
	return b.tabulate(files, headings, func(file string, threads int) ([]any, error) {
		system, err := readSystem(file)
		if err != nil {
			return nil, err
		}
		msolve, msolveErr := b.measureMsolve(system, threads, "-p", "64")
		exact, exactErr := b.measureRootbox(threads, "solve", "--json", "--route", "exact", file)
		auto, autoErr := b.measureRootbox(threads, "solve", "--json", file)
		count, countErr := b.measureRootbox(threads, "count", "--json", file)
		answer, err := decode[solveAnswer](auto)
		same := func(theirs, ours []byte) error { return sameRoots(len(system.Ring.Vars), theirs, ours) }
		err = errors.Join(msolveErr, exactErr, autoErr, countErr, err,
			b.compare(file, msolve, exact, same), b.compare(file, msolve, auto, same),
			b.compare(file, auto, count, func(_, counted []byte) error { return sameCount(counted, answer.Real) }))
		return []any{answer.Degree, msolve, exact, ratio{msolve, exact}, auto, ratio{msolve, auto}, answer.Route, count}, err
	})
}

// sameRoots checks that rootbox's boxes and msolve's pair off, each meeting its partner.
func sameRoots(variables int, theirs, ours []byte) error {
	var answer solveAnswer
	if err := json.Unmarshal(ours, &answer); err != nil {
		return err
	}
	items := msolveItems(theirs)
	ends := items[min(2, len(items)):] // After the dimension and the number of lists.
	if len(ends) != 2*variables*len(answer.Roots) {
		return fmt.Errorf("msolve has %d real roots and rootbox %d", len(ends)/(2*variables), len(answer.Roots))
	}
	unpaired := answer.Roots
	for root := range slices.Chunk(ends, 2*variables) {
		var box isolate.Box
		for side := range slices.Chunk(root, 2) {
			lo, loErr := parseDyadic(side[0])
			hi, hiErr := parseDyadic(side[1])
			if err := errors.Join(loErr, hiErr); err != nil {
				return err
			}
			box.Re = append(box.Re, isolate.Interval{Lo: lo.Re(), Hi: hi.Re()})
		}
		partner := slices.IndexFunc(unpaired, box.Overlaps)
		if partner < 0 {
			return fmt.Errorf("no box meets msolve's root at %s", root[0])
		}
		unpaired = slices.Delete(unpaired, partner, partner+1)
	}
	return nil
}

// parseDyadic reads a number such as -5/2^7.
func parseDyadic(text string) (poly.Number, error) {
	p, err := new(poly.Ring).Parse(text)
	value, _ := p.Constant()
	return value, err
}

func sameCount(counted []byte, want int) error {
	var answer solveAnswer
	if err := json.Unmarshal(counted, &answer); err != nil || answer.Real == want {
		return err
	}
	return fmt.Errorf("count gives %d real roots, not %d", answer.Real, want)
}

func runCount(b *bench, files []string) error {
	return b.tabulate(files, []string{"Degree", "Singular", "rootbox", "Ratio"}, func(file string, threads int) ([]any, error) {
		system, err := readSystem(file)
		if err != nil {
			return nil, err
		}
		singular, singularErr := b.measureSingular(system, `LIB "rootsmr.lib"; nrRootsDeterm(I);`)
		ours, oursErr := b.measureRootbox(threads, "count", "--json", file)
		answer, err := decode[solveAnswer](ours)
		err = errors.Join(singularErr, oursErr, err, b.compare(file, singular, ours, func(theirs, ours []byte) error {
			want, err := strconv.Atoi(strings.TrimSpace(string(theirs)))
			return errors.Join(err, sameCount(ours, want))
		}))
		return []any{answer.Degree, singular, ours, ratio{singular, ours}}, err
	})
}
