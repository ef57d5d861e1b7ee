package rootbox_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/rootbox-dev/rootbox"

// layers lists the public packages from the top down.
var layers = []string{"", "/train", "/omega", "/network2poly", "/network", "/isolate", "/bilinear", "/groebner", "/poly", "/run"}

// A public package may depend, even through internal ones, only on those below it.
func TestImportsPointDown(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...").Output()
	require.NoError(t, err)
	layer := func(path string) int {
		return slices.IndexFunc(layers, func(name string) bool { return path == module+name })
	}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		importer := fields[0]
		if strings.HasPrefix(importer, module+"/internal/") || strings.HasPrefix(importer, module+"/cmd/") {
			continue
		}
		require.NotEqual(t, -1, layer(importer), "%s has no layer", importer)
		for _, dependency := range fields[1:] {
			if layer(dependency) >= 0 {
				assert.Greater(t, layer(dependency), layer(importer), "%s depends on %s", importer, dependency)
			}
		}
	}
}
