package main

import (
	"io"
	"path/filepath"

	"github.com/rootbox-dev/rootbox/network"
	"github.com/rootbox-dev/rootbox/run"
)

// readProblem reads the spec that --net names, and its data files.
func (a *app) readProblem(path string) (*network.Problem, error) {
	if path == "" {
		return nil, run.Inputf("name a network spec with --net FILE")
	}
	p, err := readFile(a, path, func(r io.Reader) (*network.Problem, error) {
		return network.ReadSpec(a.ctx, r, filepath.Dir(path), a.options())
	})
	if err != nil {
		return nil, err
	}
	for _, file := range p.Files {
		if err := a.spare(file); err != nil {
			return nil, err
		}
	}
	for _, note := range p.Notes {
		a.note("%s", note)
	}
	return p, nil
}
