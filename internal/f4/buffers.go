package f4

// resize returns a slice of length n with unspecified contents, in the memory
// of s if that is enough.
func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/2)
	}
	return s[:n]
}

// An arena hands out slices that are all released at once. Its memory serves
// one matrix after another, so it is neither cleared nor faulted in again.
type arena[T any] struct {
	chunks [][]T
	next   int // the first chunk that is not in use
	free   []T
	size   int // of all chunks
}

// The lengths of an arena's chunks double between these bounds.
const (
	minChunk = 1 << 6
	maxChunk = 1 << 20
)

// get returns n elements with unspecified contents.
func (a *arena[T]) get(n int) []T {
	for n > len(a.free) {
		if a.next == len(a.chunks) {
			length := max(n, min(max(a.size, minChunk), maxChunk))
			a.chunks, a.size = append(a.chunks, make([]T, length)), a.size+length
		}
		a.free = a.chunks[a.next]
		a.next++
	}
	s := a.free[:n:n]
	a.free = a.free[n:]
	return s
}

func (a *arena[T]) release() { a.next, a.free = 0, nil }
