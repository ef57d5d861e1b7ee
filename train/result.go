package train

// A Status is the outcome of a run.
type Status string

// The outcomes, which are La Corte's.
const (
	// Converged means that E reached the tolerance. If none was given, it also
	// covers a stop at the level of rounding, or on the validation set.
	Converged Status = "converged"
	// Stalled means that E stopped falling, as at a local minimum, or that the
	// iterations ran out.
	Stalled Status = "stalled"
	// BlowUp is a stall with E above 10¹⁰ and above its first value.
	BlowUp Status = "blow_up"
	// Undefined means that E or a step overflowed, or was not a number.
	Undefined Status = "undefined"
	// Singular is a stall of an unguarded Newton method whose matrix is zero, or
	// a stop under HaltIfSingular.
	Singular Status = "singular"
)

// A Reason says what ended a run, in words for a report.
type Reason string

// The reasons.
const (
	ReachedTolerance Reason = "the error reached the tolerance"
	ReachedRounding  Reason = "the error reached the level of rounding"
	Negligible       Reason = "the error is negligible, and falls only slowly"
	StoppedEarly     Reason = "the validation error stopped falling"
	NoProgress       Reason = "the error stopped falling, as at a local minimum"
	OutOfIterations  Reason = "the iterations ran out"
	NotFinite        Reason = "a number overflowed or was undefined"
	LostRank         Reason = "the Hessian lost rank"
	Interrupted      Reason = "it was told to stop"
)

// A Result is the end of a run.
type Result struct {
	// Weights are the best that the run met: by the validation error where it
	// stops early, and otherwise by E. They meet the constraints.
	Weights []complex128
	// Error is E at Weights.
	Error      float64
	Status     Status
	Reason     Reason
	Iterations int
	// Curve holds E at the start and after each iteration.
	Curve []float64
	// Validation holds the error on the validation set likewise, if the run
	// watched one, with +Inf where it was not measured.
	Validation []float64
}
