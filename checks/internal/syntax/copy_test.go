package syntax

import (
	"errors"
	"strings"
	"testing"
)

func TestReadCopiesFieldsTokensAndPlaces(t *testing.T) {
	root, err := Read(t.Context(), JavaScript, []byte("// note\nf(a /* x */ + 1, 'b')"))
	if err != nil {
		t.Fatal(err)
	}
	args := root.Kid(0).Kid(0).Field("arguments")
	sum := args.Kid(0)
	if len(root.Kids) != 1 || len(args.Kids) != 2 || args.Kid(-1).Source() != "'b'" || len(sum.Kids) != 2 {
		t.Fatalf("the arguments are %+v", args)
	}
	if sum.Field("operator").Source() != "+" || sum.Child("+") == nil || sum.Line != 2 || sum.Start != 10 || sum.End() != 23 {
		t.Errorf("the sum is %+v", sum)
	}
	if fault := root.Fault(func(*Piece) bool { return false }); fault != nil {
		t.Errorf("found the fault %+v", fault)
	}
}

func TestReadShowsFaults(t *testing.T) {
	for _, text := range []string{"f(1", "if (a) {", "let = = 3 @"} {
		root, err := Read(t.Context(), JavaScript, []byte(text))
		if err != nil || root.Fault(func(*Piece) bool { return false }) == nil {
			t.Errorf("%q has no fault (%v)", text, err)
		}
	}
}

func TestReadRefusesDeepNesting(t *testing.T) {
	text := strings.Repeat("[", 3000) + strings.Repeat("]", 3000)
	if _, err := Read(t.Context(), Python, []byte(text)); !errors.Is(err, ErrTooDeep) {
		t.Errorf("got %v", err)
	}
}
