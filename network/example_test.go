package network_test

import (
	"context"
	"log"
	"os"
	"strings"

	"github.com/rootbox-dev/rootbox/network"
	"github.com/rootbox-dev/rootbox/run"
)

// A model whose one unit adds the last two values of a series continues it as
// Fibonacci did.
func ExampleModel_Forecast() {
	const saved = `{
	  "format": 1, "weights": "real",
	  "inputs": [{"column": "x", "lags": 2}], "targets": [{"column": "x", "lead": 1}],
	  "layers": [{"units": 1, "activation": "linear", "re": [[1, 1]]}]
	}`
	ctx := context.Background()
	m, err := network.ReadModel(ctx, strings.NewReader(saved))
	if err != nil {
		log.Fatal(err)
	}
	future, err := m.Forecast(ctx, strings.NewReader("x\n1\n1\n2\n"), 3, run.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := future.WriteCSV(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// x
	// 3
	// 5
	// 8
}
