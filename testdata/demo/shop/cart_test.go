package main

import "testing"

func TestEmptyCartIsFree(t *testing.T) {
	if got := (Cart{}).Price(); got != "$0.00" {
		t.Errorf("Price() = %s, want $0.00", got)
	}
}

func TestSmallOrderPaysFullPrice(t *testing.T) {
	cart := Cart{{Name: "Sencha", Cents: 850, Count: 2}}
	if got := cart.Total(); got != 1700 {
		t.Errorf("Total() = %d, want 1700", got)
	}
}
