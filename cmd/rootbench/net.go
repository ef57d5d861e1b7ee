package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"slices"
)

// transcendental matches the activations that have no polynomial system.
var transcendental = regexp.MustCompile(`"(sigmoid|tanh|sech|exp)"`)

func runNet(b *bench, files []string) error {
	files = slices.DeleteFunc(files, func(file string) bool {
		spec, _ := os.ReadFile(file) // rootbox reports a file that cannot be read.
		return transcendental.Match(bytes.ToLower(spec))
	})
	return b.tabulate(files, []string{"Verdict", "Route", "Boxes", "rootbox"}, func(file string, threads int) ([]any, error) {
		ours, runErr := b.measureRootbox(threads, "--json", "--net", file)
		answer, err := decode[struct {
			Verdict, Route string
			Boxes          []json.RawMessage
		}](ours)
		return []any{answer.Verdict, answer.Route, len(answer.Boxes), ours}, errors.Join(runErr, err)
	})
}
