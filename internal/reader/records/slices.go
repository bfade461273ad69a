package records

import "slices"

func filter[T any](all []T, keep func(T) bool) (kept []T) {
	for _, each := range all {
		if keep(each) {
			kept = append(kept, each)
		}
	}
	return kept
}

func count[T any](all []T, test func(T) bool) (n int) {
	for _, each := range all {
		n += oneIf(test(each))
	}
	return n
}

func mapped[T, U any](all []T, convert func(T) U) (converted []U) {
	for _, each := range all {
		converted = append(converted, convert(each))
	}
	return converted
}

// setOf returns a test for being among some items.
func setOf[T comparable](all []T) func(T) bool {
	set := make(map[T]bool, len(all))
	for _, each := range all {
		set[each] = true
	}
	return func(item T) bool { return set[item] }
}

// distinct returns the items in order, each once.
func distinct(all []string) []string { return slices.Compact(slices.Sorted(slices.Values(all))) }

func oneIf(set bool) int {
	if set {
		return 1
	}
	return 0
}
