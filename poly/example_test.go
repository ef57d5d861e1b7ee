package poly_test

import (
	"log"
	"os"
	"strings"

	"github.com/rootbox-dev/rootbox/poly"
)

func ExampleSystem_Split() {
	system, err := poly.ReadSystem(strings.NewReader("z\n0\nz^2 = 0.5*I"))
	if err != nil {
		log.Fatal(err)
	}
	if err := system.Split().Write(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// z_re,z_im
	// 0
	// z_re^2-z_im^2,
	// 2*z_re*z_im-1/2
}
