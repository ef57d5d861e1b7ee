package main

import (
	"fmt"
	"math/big"

	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// parseWidth reads the value of --width.
func parseWidth(value string) (*big.Rat, error) {
	width, err := poly.ParseNumber(value)
	if err != nil {
		return nil, fmt.Errorf("--width: %w", err)
	}
	if !width.IsReal() || width.Re().Sign() <= 0 {
		return nil, run.Inputf("--width must be a positive number")
	}
	return width.Re(), nil
}
