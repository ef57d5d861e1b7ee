// Package groebner computes reduced Gröbner bases over Q, Q(i) and the prime
// fields, and answers the questions that they settle: dimension and degree,
// normal forms and membership, elimination and saturation, and the structure
// of the quotient algebra K[x]/I.
//
// Compute is the entry point. Modulo a prime it runs F4. In characteristic 0 it
// runs Buchberger's algorithm exactly if the system is small, and otherwise
// lifts the basis from many primes. Measure finds only the dimension and the
// degree, and lifts nothing.
//
// Every answer says whether it is proved or probable. docs/groebner.md has the
// methods and the error bound.
package groebner
