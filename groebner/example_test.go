package groebner_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/rootbox-dev/rootbox/groebner"
	"github.com/rootbox-dev/rootbox/poly"
)

func ExampleCompute() {
	sys, err := poly.ReadSystem(strings.NewReader("x,y\n0\nx^2+y^2-5, x*y-2"))
	if err != nil {
		log.Fatal(err)
	}
	basis, err := groebner.Compute(context.Background(), sys.WithOrder(poly.Lex), groebner.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range basis.Polys() {
		fmt.Println(basis.Ring.Format(p))
	}
	fmt.Println(basis.Degree, "solutions,", basis.Certainty)
	// Output:
	// x+1/2*y^3-5/2*y
	// y^4-5*y^2+4
	// 4 solutions, proved
}
