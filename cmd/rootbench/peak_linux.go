package main

import (
	"os"
	"runtime/debug"
	"syscall"
)

// shrinkSelf releases this process's free memory and resets its peak, from
// which a child's peak starts.
func shrinkSelf() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // Failing only overstates the peak.
}

// peakMegabytes returns a finished process's peak resident memory.
func peakMegabytes(state *os.ProcessState) float64 {
	if state == nil {
		return 0
	}
	return float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}
