// Package omega bounds the underrelaxation factor ω of a Newton step, so that
// the step cannot reach a singular Hessian. It follows chapter 4 of La Corte (2014).
//
// For a polynomial network, weights w and a step μΔw, the determinant
//
//	Φ(ξ) = det H(w + ξ·μΔw) = Σ bₗξˡ
//
// is a real polynomial in the real ξ. H is H_ww for the pseudo-Newton method
// (Corollary 4.1.2), and H_cc for Newton's (Theorem 4.1.1). It is regular for
// every ω from 0 up to, but not including, each of three ever better bounds:
//
//   - her bound 4.1.11, |b₀|/(|b₀| + max |bₗ|) over l ≥ 1;
//   - the Cauchy radius, the positive root of |b₀| = Σ |bₗ|ξˡ over l ≥ 1, capped at 1;
//   - the first positive root of Φ.
//
// Most networks' Hessians are singular everywhere, having more weights than
// equations. Then Φ is det JJᴴ over the Jacobian's independent rows, or for
// H_cc the principal minor on its independent rows, and the bounds keep the rank.
//
// A [Hessian] works exactly. An [Estimator] is for use inside training.
package omega
