package main

import "testing"

func TestVerifyTakesOnlyTheOrderThatWasMeant(t *testing.T) {
	meant := order{"AB12CD", "Teapot", "12 Mill Lane", "Express", true}
	if err := verify([]order{meant}, "number AB12CD"); err != nil {
		t.Error(err)
	}
	other := meant
	other.Delivery = "Standard"
	for _, orders := range [][]order{nil, {meant, meant}, {other}} {
		if verify(orders, "number AB12CD") == nil {
			t.Errorf("%v passed", orders)
		}
	}
	if verify([]order{meant}, "Sign in") == nil {
		t.Error("a confirmation without the number passed")
	}
}
