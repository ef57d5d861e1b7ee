// Package poly provides sparse multivariate polynomials over the Gaussian
// rationals Q(i) and over prime fields, and their text form.
//
// A [Ring] names the variables, the characteristic and the monomial order, and
// its methods do the arithmetic. A [Poly] is a list of terms in descending
// order. A [System] is a ring with a list of polynomials, read as equations
// p = 0.
//
// Numbers, monomials and polynomials are immutable: results may share memory
// with operands, and all of them are safe for concurrent use.
package poly
