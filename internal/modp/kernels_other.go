//go:build !amd64 || purego

package modp

// Without assembly simd.Active is Portable, so these are never called.
var (
	scatterAVX2, scatterAVX512 func(*uint32, *sums, *byte, *uint32, int, *Pack, **Signed, int, int)
	takeAVX2, takeAVX512       func(*uint32, *Pack, *sums) uint32

	mulAdd1AVX2, mulAdd1AVX512, mulAdd4AVX2, mulAdd4AVX512 mulAddKernel
)
