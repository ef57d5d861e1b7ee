package run

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
	"runtime"
)

// Options controls a computation. The zero value uses all cores, seed 0 and no
// memory limit, and reports nothing. Answers never depend on Threads.
type Options struct {
	// Threads is the most goroutines that compute at once; 0 means all cores.
	Threads int
	// Seed varies the random choices, which also depend on the input.
	Seed uint64
	// MaxMemory, if positive, refuses any step known to need more bytes.
	MaxMemory int64
	// MaxWork, if positive, makes any one Gröbner basis computation give up
	// with an ErrLimit past this many matrix entries. Unlike a timeout, it ends
	// the same way on every machine.
	MaxWork int64
	// Progress, if set, hears of long phases. It may be called from several
	// goroutines at once and must return quickly.
	Progress func(Progress)
}

// Progress is the state of one phase.
type Progress struct {
	Phase       string // such as "primes" or "roots"
	Done, Total int    // Total is 0 when it is not known
	Detail      string // such as "degree 7, matrix 1200×3400"
}

// Workers returns the number of goroutines to compute on, at least 1.
func (o Options) Workers() int {
	if o.Threads > 0 {
		return o.Threads
	}
	return runtime.GOMAXPROCS(0)
}

// Report passes p to the Progress callback, if there is one.
func (o Options) Report(p Progress) {
	if o.Progress != nil {
		o.Progress(p)
	}
}

// Rand returns a generator determined by the seed, the purpose and the input.
// Different purposes give independent streams.
func (o Options) Rand(purpose string, input []byte) *rand.Rand {
	key := binary.LittleEndian.AppendUint64(nil, o.Seed)
	key = append(append(key, purpose...), 0)
	return rand.New(rand.NewChaCha8(sha256.Sum256(append(key, input...))))
}

// Afford returns an ErrLimit if the named step's bytes exceed MaxMemory.
func (o Options) Afford(step string, bytes float64) error {
	if o.MaxMemory > 0 && bytes > float64(o.MaxMemory) {
		return Limitf("%s needs about %.0f MB, over the memory limit of %d MB", step, bytes/1e6, o.MaxMemory/1e6)
	}
	return nil
}

// Certainty says how far an answer can be trusted.
type Certainty string

const (
	// Proved means that no chance of error is left.
	Proved Certainty = "proved"
	// Probable means that the answer rests on random choices, checked at
	// fresh ones, and is wrong with probability below 2⁻⁶⁰.
	Probable Certainty = "probable"
)

// And returns the certainty of an answer that rests on both c and d.
func (c Certainty) And(d Certainty) Certainty {
	if c == Proved && d == Proved {
		return Proved
	}
	return Probable
}
