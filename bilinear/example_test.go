package bilinear_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/rootbox-dev/rootbox/bilinear"
	"github.com/rootbox-dev/rootbox/poly"
)

func ExampleRepresent() {
	sys, err := poly.ReadSystem(strings.NewReader("x,y\n0\nx - y^2, (y^2 - 2)^2"))
	if err != nil {
		log.Fatal(err)
	}
	r, err := bilinear.Represent(context.Background(), sys, bilinear.Options{})
	if err != nil {
		log.Fatal(err)
	}
	// T = y is a double root of T² − 2, and x = 4T/2T.
	fmt.Println(r.Degree, r.Distinct, r.Certainty)
	fmt.Println(r.Form, r.Factors, r.Coordinates[0].Numerator, r.Denominator)
	// Output:
	// 4 2 proved
	// [0 1] [{2 [-2 0 1]}] [0 4] [0 2]
}

func ExampleAlgebra_TraceForm() {
	ctx := context.Background()
	sys, err := poly.ReadSystem(strings.NewReader("x\n0\nx^3 - 2"))
	if err != nil {
		log.Fatal(err)
	}
	a, err := bilinear.NewAlgebra(ctx, sys, bilinear.Options{})
	if err != nil {
		log.Fatal(err)
	}
	form, err := a.TraceForm(ctx, sys.Ring.Var(0))
	if err != nil {
		log.Fatal(err)
	}
	_, matrix, err := form.Matrix(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(form.Rank, form.Signature, matrix)
	// Output: 3 1 [[0/1 0/1 6/1] [0/1 6/1 0/1] [6/1 0/1 0/1]]
}
