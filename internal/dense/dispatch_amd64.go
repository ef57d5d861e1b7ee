//go:build amd64 && !purego

package dense

import "github.com/rootbox-dev/rootbox/internal/simd"

func tileVector[T Scalar](c, a, b []float64, s *tileShape) {
	switch wide := simd.Active == simd.AVX512; {
	case width[T]() == 1 && wide:
		realTileAVX512(c, a, b, s.cRow, s.aRow, s.aCol, s.bRow, s.rows, s.cols, s.depth, s.alpha, 0, 0)
	case width[T]() == 1:
		realTileAVX2(c, a, b, s.cRow, s.aRow, s.aCol, s.bRow, s.rows, s.cols, s.depth, s.alpha, 0, 0)
	case wide:
		complexTileAVX512(c, a, b, s.cRow, s.aRow, s.aCol, s.bRow, s.rows, s.cols, s.depth, s.alpha, -s.twist, s.twist)
	default:
		complexTileAVX2(c, a, b, s.cRow, s.aRow, s.aCol, s.bRow, s.rows, s.cols, s.depth, s.alpha, -s.twist, s.twist)
	}
}

func dotVector(sums *[4]float64, x, y []float64) {
	if simd.Active == simd.AVX512 {
		dotAVX512(sums, x, y)
	} else {
		dotAVX2(sums, x, y)
	}
}

func axpyVector[T Scalar](y, x []float64, p0, p1, q0, q1 float64) {
	switch wide := simd.Active == simd.AVX512; {
	case width[T]() == 1 && wide:
		realAxpyAVX512(y, x, p0, p1)
	case width[T]() == 1:
		realAxpyAVX2(y, x, p0, p1)
	case wide:
		complexAxpyAVX512(y, x, p0, p1, q0, q1)
	default:
		complexAxpyAVX2(y, x, p0, p1, q0, q1)
	}
}
