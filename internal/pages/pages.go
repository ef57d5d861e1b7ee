// Package pages allocates large buffers on huge pages, where the system has
// them. Those are quicker to fault in, and to read at random.
package pages

import "unsafe"

// worthwhile is the least size, in bytes, that gets huge pages.
const worthwhile = 1 << 19

// Make is make([]T, n, capacity).
func Make[T any](n, capacity int) []T {
	s := make([]T, n, capacity)
	if bytes := uintptr(capacity) * unsafe.Sizeof(s[0]); bytes >= worthwhile {
		adviseHuge(uintptr(unsafe.Pointer(unsafe.SliceData(s))), bytes)
	}
	return s
}
