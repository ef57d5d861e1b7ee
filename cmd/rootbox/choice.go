package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// addChoice adds a flag that takes one of the choices, in any letter case, and
// completes them in the shell. Its default is the target's present value.
func addChoice[T ~string](command *cobra.Command, target *T, name, usage string, choices ...T) {
	value := choice[T]{target: target}
	for _, c := range choices {
		value.names = append(value.names, string(c))
	}
	command.Flags().Var(value, name, usage)
	// This fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(value.names, cobra.ShellCompDirectiveNoFileComp))
}

type choice[T ~string] struct {
	target *T
	names  []string
}

func (c choice[T]) Set(text string) error {
	if text = strings.ToLower(text); !slices.Contains(c.names, text) {
		return fmt.Errorf("expected one of %s", strings.Join(c.names, ", "))
	}
	*c.target = T(text)
	return nil
}

func (c choice[T]) String() string { return string(*c.target) }

func (c choice[T]) Type() string { return strings.Join(c.names, "|") }
