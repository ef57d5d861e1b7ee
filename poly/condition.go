package poly

// A Relation compares a real number with zero. It is the set of signs that
// satisfy it.
type Relation uint8

// The relations.
const (
	Less Relation = 1 << iota
	Equal
	Greater
	LessEqual    = Less | Equal
	GreaterEqual = Greater | Equal
	NotEqual     = Less | Greater
)

var relations = map[string]Relation{
	"<": Less, "=": Equal, ">": Greater, "<=": LessEqual, ">=": GreaterEqual, "!=": NotEqual,
}

// Holds reports whether a number of this sign (−1, 0 or +1) satisfies r.
func (r Relation) Holds(sign int) bool { return r>>(sign+1)&1 == 1 }

// A Condition says that Poly, whose coefficients are rational, stands in
// Relation to zero.
type Condition struct {
	Poly     Poly
	Relation Relation
}

// ParseCondition reads a comparison such as "x^2 < y", with one of < <= = !=
// >= >. A chain such as "0 < x <= 1" gives one condition for each link.
func (r *Ring) ParseCondition(comparison string) ([]Condition, error) {
	start, names := newScanner(comparison), newScope(r, true)
	if _, _, err := newEstimator(start, names).comparison(); err != nil {
		return nil, err
	}
	differences, links, err := newExpander(start, names).comparison()
	if err != nil {
		return nil, err
	}
	conditions := make([]Condition, len(links))
	for i, link := range links {
		if !differences[i].IsReal() {
			return nil, start.errorf(link, "a condition must have real coefficients")
		}
		conditions[i] = Condition{differences[i], relations[link.text]}
	}
	return conditions, nil
}

// comparison returns each link's left side minus its right, and its symbol.
func (p *parser[V]) comparison() (differences []V, links []token, err error) {
	lhs, err := p.sum()
	if err != nil {
		return nil, nil, err
	}
	for relations[p.tok.text] != 0 {
		links = append(links, p.next())
		rhs, err := p.sum()
		if err != nil {
			return nil, nil, err
		}
		difference, err := p.difference(lhs, rhs)
		if err != nil {
			return nil, nil, err
		}
		differences, lhs = append(differences, difference), rhs
	}
	switch {
	case p.tok.kind != endToken:
		return nil, nil, p.unexpected()
	case len(links) == 0:
		return nil, nil, p.errorf(p.tok, "a condition needs one of < <= = != >= >")
	}
	return differences, links, nil
}
