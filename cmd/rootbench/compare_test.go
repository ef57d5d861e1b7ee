package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rootbox-dev/rootbox/poly"
)

func TestSameRootsPairsBoxesOff(t *testing.T) {
	const theirs = "[0, [1,\n[[[-3 / 2^1, -5 / 2^2]], [[1, 1]]]\n]]:\n"
	for ours, same := range map[string]bool{
		`{"roots": [{"re": [["0.9", "1.1"]]}, {"re": [["-1.3", "-1.2"]]}]}`: true,
		`{"roots": [{"re": [["0.9", "1.1"]]}, {"re": [["-1.2", "-1.1"]]}]}`: false,
		`{"roots": [{"re": [["-2", "2"]]}, {"re": [["3", "4"]]}]}`:          false,
		`{"roots": [{"re": [["0.9", "1.1"]]}]}`:                             false,
	} {
		assert.Equal(t, same, sameRoots(1, []byte(theirs), []byte(ours)) == nil, ours)
	}
}

func TestSamePolynomialsIgnoresOrderAndScale(t *testing.T) {
	ring := &poly.Ring{Vars: []string{"x", "y"}}
	theirs := msolveItems([]byte("#Reduced basis\n[3*x^1-2*y^1,\n1*y^2-9]:\n"))
	assert.NoError(t, samePolynomials(ring, theirs, ring, []string{"y^2-9", "x-2/3*y"}))
	assert.Error(t, samePolynomials(ring, theirs, ring, []string{"y^2-9", "x-2*y"}))
	assert.Error(t, samePolynomials(ring, theirs, ring, []string{"y^2-9"}))
}
