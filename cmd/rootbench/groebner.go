package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/rootbox-dev/rootbox/poly"
)

type basisAnswer struct{ Leading, Basis []string }

func runLeading(b *bench, files []string) error {
	return b.tabulate(files, []string{"msolve", "rootbox", "Ratio"}, func(file string, threads int) ([]any, error) {
		system, err := readSystem(file)
		if err != nil {
			return nil, err
		}
		msolve, peerErr := b.measureMsolve(system, threads, "-g", "1", "-l", "44")
		ours, err := b.measureRootbox(threads, "groebner", "--leading", "--json", file)
		err = errors.Join(peerErr, err, b.compare(file, msolve, ours, func(theirs, ours []byte) error {
			var answer basisAnswer
			err := json.Unmarshal(ours, &answer)
			return errors.Join(err, samePolynomials(system.Ring, msolveItems(theirs), system.Ring, answer.Leading))
		}))
		return []any{msolve, ours, ratio{msolve, ours}}, err
	})
}

func runBasis(b *bench, files []string) error {
	return b.tabulate(files, []string{"msolve", "Singular", "rootbox", "To msolve", "To Singular"}, func(file string, threads int) ([]any, error) {
		system, err := readSystem(file)
		if err != nil {
			return nil, err
		}
		flags := []string{"-g", "2"}
		if system.Ring.Char != 0 {
			flags = append(flags, "-l", "44")
		}
		msolve, msolveErr := b.measureMsolve(system, threads, flags...)
		singular, singularErr := b.measureSingular(system, "option(redSB); print(string(std(I)));")
		ours, err := b.measureRootbox(threads, "groebner", "--json", file)
		same := func(ring *poly.Ring, items func([]byte) []string) func(theirs, ours []byte) error {
			return func(theirs, ours []byte) error {
				var answer basisAnswer
				err := json.Unmarshal(ours, &answer)
				return errors.Join(err, samePolynomials(ring, items(theirs), system.Ring, answer.Basis))
			}
		}
		err = errors.Join(msolveErr, singularErr, err,
			b.compare(file, msolve, ours, same(system.Ring, msolveItems)),
			b.compare(file, singular, ours, same(singularRing(system.Ring), func(list []byte) []string { return splitItems(string(list)) })))
		return []any{msolve, singular, ours, ratio{msolve, ours}, ratio{singular, ours}}, err
	})
}

// samePolynomials checks that two lists agree up to order and constant factors.
func samePolynomials(theirRing *poly.Ring, theirs []string, ourRing *poly.Ring, ours []string) error {
	want, err := monicSorted(theirRing, theirs)
	if err != nil {
		return err
	}
	got, err := monicSorted(ourRing, ours)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(want, got, poly.Poly.Equal) {
		return fmt.Errorf("the peer's %d polynomials differ from rootbox's %d", len(want), len(got))
	}
	return nil
}

func monicSorted(ring *poly.Ring, texts []string) ([]poly.Poly, error) {
	var polys []poly.Poly
	for _, text := range texts {
		p, err := ring.Parse(text)
		if err != nil {
			return nil, err
		}
		if len(p) > 0 {
			polys = append(polys, ring.Monic(p))
		}
	}
	slices.SortFunc(polys, func(p, q poly.Poly) int { return ring.Compare(p[0].Mono, q[0].Mono) })
	return polys, nil
}
