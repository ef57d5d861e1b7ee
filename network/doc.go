// Package network holds the model, its data and its derivatives.
//
// A [Net] is a multilayer perceptron whose activations are holomorphic. A
// [Problem] adds samples and constraints, and an [Objective] is its error
//
//	E(w) = (1/N) Σ |y − d|²
//
// summed over the N samples and all outputs y with targets d. Weights are one
// vector, ordered by layer, then unit, with a unit's bias after its weights.
//
// Derivatives are Wirtinger's. With residuals r = y − d and Jacobian J = ∂y/∂w,
//
//	G = (∂E/∂w)* = Jᴴr/N                 the gradient
//	A = H_ww = ∂G/∂w = JᴴJ/N             Hermitian
//	B = H_w̄w = ∂G/∂w̄ = Σ r·conj(∇²y)/N   symmetric
//
// so that E(w+v) = E + 2 Re vᴴG + vᴴAv + Re vᴴBv̄ + O(|v|³). For real weights,
// take the real parts of G, A and B.
package network
