package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/rootbox-dev/rootbox/network"
	"github.com/rootbox-dev/rootbox/train"
)

// maxShownWeights is the most weights that a report lists.
const maxShownWeights = 12

type trainAnswer struct {
	Format     int              `json:"format"`
	Method     train.Method     `json:"method"`
	Schedule   train.Schedule   `json:"schedule"`
	Status     train.Status     `json:"status,omitempty"`
	Reason     train.Reason     `json:"reason,omitempty"`
	Iterations *int             `json:"iterations,omitempty"`
	Train      *network.Metrics `json:"train"`
	Validation *network.Metrics `json:"validation,omitempty"`
	Test       *network.Metrics `json:"test,omitempty"`
	Trials     *train.Tally     `json:"trials,omitempty"`

	opt     train.Options
	net     *network.Net
	weights []complex128
}

func (a *app) newTrainAnswer(p *network.Problem, opt train.Options, tally *train.Tally, trials bool) (*trainAnswer, error) {
	best := tally.Best
	answer := &trainAnswer{Format: 1, Method: opt.Method, Schedule: opt.Schedule, opt: opt, net: p.Net, weights: best.Weights}
	if trials {
		answer.Trials = tally
	} else {
		answer.Status, answer.Reason, answer.Iterations = best.Status, best.Reason, &best.Iterations
	}
	metrics := []**network.Metrics{&answer.Train, &answer.Validation, &answer.Test}
	for i, set := range []*network.Set{p.Train, p.Validation, p.Test} {
		if set == nil {
			continue
		}
		m, err := network.Measure(a.ctx, p.Net, best.Weights, set, opt.Options)
		if err != nil {
			return nil, err
		}
		*metrics[i] = &m
	}
	return answer, nil
}

func (t *trainAnswer) report(out *printer, saved string) {
	out.linef("Trainer: %s.", describe(t.opt))
	if t.Trials != nil {
		reportTally(out, t.Trials)
	} else {
		out.linef("Outcome: %s at iteration %d: %s.", statusName(t.Status), *t.Iterations, t.Reason)
	}
	out.linef("\n%-10s %9s %11s %11s %10s %10s", "", "samples", "error", "MSE", "NMSE (dB)", "R²")
	for i, m := range []*network.Metrics{t.Train, t.Validation, t.Test} {
		if m != nil {
			out.linef("%-10s %9d %11s %11s %10s %10s", []string{"train", "validation", "test"}[i], m.Samples,
				figure("%.4g", m.Error), figure("%.4g", m.MSE), figure("%.2f", m.NMSEdB), figure("%.6g", m.R2))
		}
	}
	if len(t.weights) <= maxShownWeights {
		out.linef("")
		for i, name := range t.net.WeightNames() {
			out.linef("%s = %s", name, formatWeight(t.weights[i], 10))
		}
	}
	if saved != "" {
		out.linef("\nSaved the model to %s.", saved)
	}
}

// reportTally prints the columns of La Corte's tables.
func reportTally(out *printer, t *train.Tally) {
	mean, median := t.MeanIterations, t.MedianIterations
	if t.Converged == 0 {
		mean, median = math.NaN(), math.NaN()
	}
	failed := t.Stalled + t.BlowUp + t.Undefined + t.Singular
	out.linef("\ntrials  converged  mean iterations  median  stalled  blow-up  undefined  singular  unsuccessful")
	out.linef("%6d %10d %16s %7s %8d %8d %10d %9d %13d", t.Converged+failed, t.Converged, figure("%.1f", mean), figure("%g", median),
		t.Stalled, t.BlowUp, t.Undefined, t.Singular, failed)
	out.linef("\nThe best trial:")
}

func statusName(s train.Status) string { return strings.ReplaceAll(string(s), "_", "-") }

// figure formats a number, or a dash for one that is not defined.
func figure(format string, x float64) string {
	if math.IsNaN(x) {
		return "-"
	}
	return fmt.Sprintf(format, x)
}

// formatWeight writes z to some significant digits, without a part too small to show.
func formatWeight(z complex128, digits int) string {
	re, im := real(z), imag(z)
	switch negligible := max(math.Abs(re), math.Abs(im)) * math.Pow10(-digits); {
	case math.Abs(im) <= negligible:
		return fmt.Sprintf("%.*g", digits, re)
	case math.Abs(re) <= negligible:
		return fmt.Sprintf("%.*gi", digits, im)
	}
	return fmt.Sprintf("%.*g%+.*gi", digits, re, digits, im)
}
