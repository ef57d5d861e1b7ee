package train_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/rootbox-dev/rootbox/network"
	"github.com/rootbox-dev/rootbox/run"
	"github.com/rootbox-dev/rootbox/train"
)

// The neuron y = (wx)² takes 1 to −4 when w = ±2i.
func ExampleFit() {
	const spec = `{"layers": [{"units": 1, "activation": "z^2"}], "samples": [{"in": [1], "out": [-4]}]}`
	p, err := network.ReadSpec(context.Background(), strings.NewReader(spec), "", run.Options{})
	if err != nil {
		log.Fatal(err)
	}
	r, err := train.Fit(context.Background(), p, []complex128{1 + 1i}, train.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s at w = %.6fi\n", r.Status, imag(r.Weights[0]))
	// Output: converged at w = 2.000000i
}
