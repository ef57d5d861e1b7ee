package rootbox_test

import (
	"context"
	"fmt"
	"log"
	"math/big"
	"strings"

	"github.com/rootbox-dev/rootbox"
	"github.com/rootbox-dev/rootbox/poly"
)

func ExampleSolve() {
	sys, err := poly.ReadSystem(strings.NewReader("x,y\n0\nx^2 = 2, (y - x)^2"))
	if err != nil {
		log.Fatal(err)
	}
	answer, err := rootbox.Solve(context.Background(), sys, rootbox.SolveOptions{Width: big.NewRat(1, 100)})
	if err != nil {
		log.Fatal(err)
	}
	for _, root := range answer.Roots {
		fmt.Println(root.Re, root.Multiplicity)
	}
	// Output:
	// [[-1.415, -1.413] [-1.415, -1.413]] 2
	// [[1.413, 1.415] [1.413, 1.415]] 2
}

func ExampleCount() {
	sys, err := poly.ReadSystem(strings.NewReader("x,y\n0\nx^2 = 2, y^3 = y"))
	if err != nil {
		log.Fatal(err)
	}
	where, err := sys.Ring.ParseCondition("x*y >= 0")
	if err != nil {
		log.Fatal(err)
	}
	answer, err := rootbox.Count(context.Background(), sys, where, rootbox.SolveOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(*answer.Satisfying, "of", *answer.Real)
	// Output: 4 of 6
}
