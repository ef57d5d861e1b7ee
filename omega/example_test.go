package omega_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rootbox-dev/rootbox/network"
	"github.com/rootbox-dev/rootbox/omega"
	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// The neuron y = w² with target 4 has H_ww = 4|w|². A step of −2 from w = 1
// reaches the singular point 0 half-way.
func Example() {
	square, _ := network.ParseActivation("z^2")
	net, _ := network.New(1, network.Layer{Units: 1, Activation: square})
	one := []poly.Number{poly.Int(1)}
	p, _ := network.NewProblem(net, false, []network.Sample{{In: one, Out: []poly.Number{poly.Int(4)}}})

	h := omega.Hessian{Problem: p, Layer: network.Whole}
	phi, err := h.Along(context.Background(), one, []poly.Number{poly.Int(-2)}, run.Options{})
	if err != nil {
		log.Fatal(err)
	}
	root, err := phi.FirstRoot(context.Background(), run.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(phi.Coefficients)
	fmt.Println(phi.Cauchy(), phi.Radius().Lo.FloatString(4), root.Lo)
	// Output:
	// [4/1 -16/1 16/1]
	// 1/5 0.2071 1/2
}
