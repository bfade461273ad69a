package records

// rules is a table of heuristics. TestEveryRuleIsNeeded takes each row out in turn, and fails if no other test then does.
type rules[In any, Out comparable] []struct {
	name  string
	apply func(In) Out
}

// first returns the first answer that is not zero.
func (table rules[In, Out]) first(in In) (zero Out) {
	for _, rule := range table {
		if out := rule.apply(in); out != zero {
			return out
		}
	}
	return zero
}

// sum adds up the points that a table's rules give.
func sum[In any](table rules[In, float64], in In) (total float64) {
	for _, rule := range table {
		total += rule.apply(in)
	}
	return total
}

func pointsIf(points float64, earned bool) float64 { return points * float64(oneIf(earned)) }
