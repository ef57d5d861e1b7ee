// Package train fits a network's weights to its samples.
//
// [Fit] runs one loop, whose steps are chosen by a [Method] and a [Schedule].
// The default is a damped Newton method on the whole network. The others are
// La Corte's (2014) gradient descent, Newton and pseudo-Newton methods, and the
// random search and one-sample descent of Zimmermann, Minin and Kusherbaeva
// (2011). All of them keep real weights real and respect the constraints.
//
// [PseudoNewton] on the [Whole] network is the minimum-norm Newton method, for
// which boxes of initial weights are proved convergent.
//
// A trainer of your own can call the parts: [network.Objective] has the
// gradient, the Hessians and the steplength, and package omega the bounds on ω.
// The notation is that of package network.
package train
