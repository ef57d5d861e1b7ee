// Package run holds what every long computation in rootbox shares: its
// options, its progress reports, its seeded random choices, its parallel loop
// and the three kinds of error that callers tell apart.
package run
