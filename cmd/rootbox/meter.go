package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/rootbox-dev/rootbox/run"
)

const meterInterval = 250 * time.Millisecond

// A meter draws the latest progress on one line of a terminal. A run shorter
// than meterInterval draws nothing.
type meter struct {
	latest atomic.Pointer[run.Progress]
	// stop ends the drawing and clears the line. It may be called again.
	stop func()
}

// startMeter returns a meter, which draws only if w is a terminal and quiet is false.
func startMeter(w io.Writer, quiet bool) *meter {
	m := &meter{stop: func() {}}
	if file, ok := w.(*os.File); quiet || !ok || !term.IsTerminal(int(file.Fd())) {
		return m
	}
	stopped := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { m.draw(w, stopped) })
	m.stop = sync.OnceFunc(func() {
		close(stopped)
		drawing.Wait()
	})
	return m
}

func (m *meter) report(p run.Progress) { m.latest.Store(&p) }

func (m *meter) draw(w io.Writer, stopped <-chan struct{}) {
	var (
		bar   *progressbar.ProgressBar
		shown run.Progress
	)
	erase := func() {
		if bar != nil {
			_ = bar.Clear() // Progress is not worth failing for.
		}
	}
	defer erase()
	ticker := time.NewTicker(meterInterval)
	defer ticker.Stop()
	for {
		select {
		case <-stopped:
			return
		case <-ticker.C:
		}
		p := m.latest.Load()
		if p == nil {
			continue
		}
		if bar == nil || p.Phase != shown.Phase || p.Total != shown.Total || p.Done < shown.Done {
			erase()
			bar = newBar(w, p.Total)
		}
		shown = *p
		bar.Describe(describeProgress(*p))
		_ = bar.Set(p.Done)
	}
}

// describeProgress gives a phase as "roots 12/64" or "primes 24: …".
func describeProgress(p run.Progress) string {
	text := p.Phase
	switch {
	case p.Total > 0:
		text += fmt.Sprintf(" %d/%d", p.Done, p.Total)
	case p.Done > 0:
		text += fmt.Sprintf(" %d", p.Done)
	}
	return strings.TrimSuffix(text+": "+p.Detail, ": ")
}

// newBar returns a bar, or a spinner if the total is 0.
func newBar(w io.Writer, total int) *progressbar.ProgressBar {
	if total == 0 {
		total = -1
	}
	return progressbar.NewOptions(total, progressbar.OptionSetWriter(w),
		progressbar.OptionSetWidth(15), progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetElapsedTime(false), progressbar.OptionSetSpinnerChangeInterval(0))
}
