package eval

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func listOf(items ...*value) *value { return suite.NewValue(tree.KindList, "", items...) }

// recordOf keeps the last of the fields that share a key.
func recordOf(fields ...*value) *value {
	record := suite.NewValue(tree.KindRecord, "", withoutOverwritten(fields)...)
	record.Plain = true
	return record
}

func withoutOverwritten(fields []*value) []*value {
	last := make(map[uint64]int, len(fields))
	for i, field := range fields {
		if field.Kind == tree.KindPair && isKnown(field.Args[0]) {
			last[field.Args[0].Hash] = i
		}
	}
	kept := make([]*value, 0, len(fields))
	for i, field := range fields {
		if field.Kind == tree.KindPair && isKnown(field.Args[0]) && last[field.Args[0].Hash] != i || field.Kind == tree.KindSpread && field.Args[0] == nilValue {
			continue
		}
		kept = append(kept, field)
	}
	return kept
}

// reorderers give a collection's items again, and a table's order does not matter.
var reorderers = wordSet("sorted reversed reverse toSorted toReversed set Set frozenset from Map iter")

// assembled returns the table that a standard function makes of others, or nil.
func (m *machine) assembled(call *value) *value {
	callee, parts := call.Args[0], slices.Clone(call.Args[1:])
	if owner := callee.Arg(0); callee.Kind == tree.KindMember && owner.Text != "Array" {
		parts = slices.Insert(parts, 0, owner)
	}
	if !reorderers[callee.Text] && callee.Text != "concat" && callee.Module != "itertools" || isOwnCode(callee) || callee.Module != "" && callee.Module != "itertools" {
		return nil
	}
	parts = slices.DeleteFunc(parts, func(part *value) bool { return part.Kind == tree.KindPair && callee.Text == "sorted" })
	var lists [][]*value
	for _, part := range parts {
		items, known := m.itemsOf(m.withRows(part))
		if !known {
			return nil
		}
		lists = append(lists, items)
	}
	switch {
	case callee.Text == "concat", callee.Text == "chain", reorderers[callee.Text] && len(lists) == 1:
		return listOf(slices.Concat(lists...)...)
	case callee.Text == "product":
		return product(lists)
	}
	return nil
}

// itemsOf lists what a loop over a table would bind, each in its row's place.
func (m *machine) itemsOf(table *value) ([]*value, bool) {
	if table.Kind == tree.KindList && m.isTable(table) {
		return table.Args, true
	}
	turns, known := m.turns(table)
	items := make([]*value, len(turns))
	for i, t := range turns {
		if items[i] = t.bound; t.bound != nilValue {
			m.rows[t.bound] = m.rows[t.item]
		}
	}
	return items, known && table != nilValue
}

func product(lists [][]*value) *value {
	rows := []*value{listOf()}
	for _, items := range lists {
		if len(rows)*len(items) > mostMapped {
			return nil
		}
		var longer []*value
		for _, row := range rows {
			for _, item := range items {
				longer = append(longer, listOf(append(slices.Clip(row.Args), item)...))
			}
		}
		rows = longer
	}
	return listOf(rows...)
}

// foldCollection computes an operator that builds a collection, or returns nil.
func foldCollection(name string, of *value, rest []*value) *value {
	isList := func(v *value) bool { return v.Kind == tree.KindList && isLiteral(v) }
	isRecord := func(v *value) bool { return v.Kind == tree.KindRecord && isLiteral(v) }
	var parts []*value
	switch {
	case name == "|" && len(rest) == 1 && isRecord(of) && isRecord(rest[0]):
		return recordOf(slices.Concat(of.Args, rest[0].Args)...)
	case name == "flat" && isList(of) && !slices.ContainsFunc(of.Args, func(item *value) bool { return item.Kind != tree.KindList }):
		for _, item := range of.Args[:min(len(of.Args), mostMapped)] {
			parts = append(parts, item.Args...)
		}
		if len(of.Args) <= mostMapped {
			return listOf(parts...)
		}
	case name == "record" && isList(of) && !slices.ContainsFunc(of.Args, func(item *value) bool { return !isList(item) || len(item.Args) != 2 }):
		for _, item := range of.Args {
			parts = append(parts, suite.NewValue(tree.KindPair, "", item.Args...))
		}
		return recordOf(parts...)
	}
	return nil
}
