package main

import (
	"github.com/spf13/cobra"

	"github.com/rootbox-dev/rootbox"
)

func (a *app) solveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "solve SYSTEM",
		Short: "Put a proved box round every real root of a polynomial system",
		Example: `  rootbox solve system.ms
  rootbox solve --complex --width 1e-50 --json system.ms`,
		Args: cobra.ExactArgs(1),
	}
	opt, work := a.addSolveFlags(command)
	command.Flags().BoolVar(&opt.Complex, "complex", false, "give every complex root")
	width := command.Flags().String("width", "1e-19", "make no side of a box longer than `EPS`")
	command.RunE = func(_ *cobra.Command, args []string) error {
		var err error
		if opt.Width, err = parseWidth(*width); err != nil {
			return err
		}
		sys, err := a.readSystem(args[0])
		if err != nil {
			return err
		}
		return a.withWork(*work, sys, func() error {
			opt.Options, opt.Work = a.options(), *work
			answer, err := rootbox.Solve(a.ctx, sys, *opt)
			if err != nil {
				return err
			}
			return a.emitRoots(*answer)
		})
	}
	return command
}

// addSolveFlags adds the flags that solve and count share.
func (a *app) addSolveFlags(command *cobra.Command) (opt *rootbox.SolveOptions, work *string) {
	opt = &rootbox.SolveOptions{Route: rootbox.RouteAuto}
	addChoice(command, &opt.Route, "route", "the method; all give the same answer",
		rootbox.RouteAuto, rootbox.RouteExact, rootbox.RouteSignature, rootbox.RouteHomotopy)
	command.Flags().BoolVar(&opt.Prove, "prove", false, "leave nothing to chance, or else exit 3")
	return opt, a.addWorkFlag(command)
}
