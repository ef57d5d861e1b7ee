package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// repeatWithin is how long the runs of one command may total before it is no
// longer repeated.
const repeatWithin = 3 * time.Second

// undecided is the exit status with which rootbox may still print an answer.
const undecided = 3

// A measurement is the best of a command's runs. The zero value is that of an
// absent peer.
type measurement struct {
	seconds, megabytes float64
	timedOut           bool   // seconds is then a lower bound
	output             string // the file that holds its standard output
}

func (m measurement) finished() bool { return m.output != "" && !m.timedOut }

// read returns the standard output of a finished run.
func (m measurement) read() ([]byte, error) { return os.ReadFile(m.output) }

// measure times a program as a whole process. An empty program is an absent peer.
func (b *bench) measure(program string, args ...string) (best measurement, err error) {
	if program == "" {
		return best, nil
	}
	for i, start := 0, time.Now(); i == 0 || i < b.repeat && time.Since(start) < repeatWithin; i++ {
		m, err := b.measureOnce(program, args)
		if err != nil {
			return m, fmt.Errorf("%s %s: %w", filepath.Base(program), strings.Join(args, " "), err)
		}
		if i == 0 || m.seconds < best.seconds {
			best = m
		}
	}
	return best, nil
}

func (b *bench) measureRootbox(threads int, args ...string) (measurement, error) {
	return b.measure(b.rootbox, append(args, "--quiet", "--threads", strconv.Itoa(threads))...)
}

func (b *bench) measureOnce(program string, args []string) (measurement, error) {
	stdout, err := os.CreateTemp(b.dir, "stdout")
	if err != nil {
		return measurement{}, err
	}
	defer func() { _ = stdout.Close() }() // Only the child writes to it.
	ctx, cancel := context.WithTimeout(b.ctx, b.limit)
	defer cancel()
	var stderr bytes.Buffer
	child := exec.CommandContext(ctx, program, args...)
	child.Stdout, child.Stderr = stdout, &stderr
	shrinkSelf()
	start := time.Now()
	err = child.Run()
	m := measurement{seconds: time.Since(start).Seconds(), timedOut: ctx.Err() != nil, output: stdout.Name()}
	if info, _ := stdout.Stat(); child.ProcessState.ExitCode() == undecided && info != nil && info.Size() > 0 {
		err = nil
	}
	if err != nil && !m.timedOut {
		return m, fmt.Errorf("%w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	m.megabytes = peakMegabytes(child.ProcessState)
	return m, b.ctx.Err()
}
