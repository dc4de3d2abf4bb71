package syntax

import (
	"slices"
	"testing"
)

func flatten(t *testing.T, text string) []Flat {
	t.Helper()
	count, at, err := Flatten(t.Context(), JavaScript, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	nodes := make([]Flat, count)
	for i := range nodes {
		nodes[i] = at(i)
	}
	return nodes
}

func TestFlattenListsNodesInOrder(t *testing.T) {
	want := []Flat{
		{Kind: "program", Line: 2, Start: 1, End: 3, Named: true},
		{Kind: "expression_statement", Line: 2, Start: 1, End: 3, Depth: 1, Named: true},
		{Kind: "unary_expression", Line: 2, Start: 1, End: 3, Depth: 2, Named: true},
		{Kind: "!", Field: "operator", Line: 2, Start: 1, End: 2, Depth: 3},
		{Kind: "identifier", Field: "argument", Line: 2, Start: 2, End: 3, Depth: 3, Named: true},
	}
	if got := flatten(t, "\n!a"); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestFlattenShowsFlaws(t *testing.T) {
	for _, text := range []string{"f(1", "if (a) {", "let = = 3 @"} {
		if !slices.ContainsFunc(flatten(t, text), func(n Flat) bool { return n.Flawed }) {
			t.Errorf("%q has no flaw", text)
		}
	}
}
