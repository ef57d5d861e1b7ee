package dense

// tileRows is the height of the block of a product that a kernel keeps in registers.
const tileRows = 6

// tileCols returns that block's width in float64s.
func tileCols() int { return 4 }

// tile adds A·B to a tileRows×tileCols block C, where A(i,p) = a[i*aRow+p*aCol],
// B(p,j) = b[p*bRow+j], C(i,j) = c[i*cRow+j] and p < depth.
func tile(c []float64, cRow int, a []float64, aRow, aCol int, b []float64, bRow, depth int) {
	for i := 0; i < tileRows; i += 2 {
		var s0, s1, s2, s3, t0, t1, t2, t3 float64
		for p := range depth {
			x, y, row := a[i*aRow+p*aCol], a[(i+1)*aRow+p*aCol], b[p*bRow:][:4]
			s0, s1, s2, s3 = s0+x*row[0], s1+x*row[1], s2+x*row[2], s3+x*row[3]
			t0, t1, t2, t3 = t0+y*row[0], t1+y*row[1], t2+y*row[2], t3+y*row[3]
		}
		s, t := c[i*cRow:][:4], c[(i+1)*cRow:][:4]
		s[0], s[1], s[2], s[3] = s[0]+s0, s[1]+s1, s[2]+s2, s[3]+s3
		t[0], t[1], t[2], t[3] = t[0]+t0, t[1]+t1, t[2]+t2, t[3]+t3
	}
}
