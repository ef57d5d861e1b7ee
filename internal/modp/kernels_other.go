//go:build !amd64 || purego

package modp

// Without assembly simd.Active is Portable, so these are never called.
var (
	scatter8AVX2, scatter16AVX2 func(f *uint32, base *int64, touched *byte, cols *uint32, n int, factors *Pack, rows int, coefs *Signed, end int)
	gatherAVX2                  func(f *uint32, dst, probes *Probe, cols *uint32, coefs *Signed, n int)
	take8AVX2, take16AVX2       func(f *uint32, dst *Pack, src *int64) uint32
	mulAdd1AVX2, mulAdd4AVX2    func(f *uint32, dst, a, b *[]Signed, k0, k1, from, to int)
)
