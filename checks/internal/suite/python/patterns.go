package python

import (
	"slices"
	"strconv"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// cases lowers a match statement.
func (r *reader) cases(n *lower.Node) *tree.Node {
	var chain *tree.Node
	subject := tree.Name("matched value")
	for _, clause := range slices.Backward(n.Get("body").Kids()) {
		condition := r.fitsSequence(subject, clause.All("case_pattern"))
		if len(clause.All("case_pattern")) == 1 {
			condition = r.fits(subject, clause.Get("case_pattern"))
		}
		if guard := clause.Get("guard"); guard != nil {
			condition = tree.Op("&&", condition, r.At(guard, "0"))
		}
		chain = tree.If(condition, r.At(clause, "consequence"), chain).At(clause.Span)
	}
	return tree.Block(tree.Bind(subject, r.At(n, "subject")), chain)
}

// fits is the condition that a value has a pattern's form. It also binds the pattern's names.
func (r *reader) fits(subject *tree.Node, pattern *lower.Node) *tree.Node {
	switch parts := pattern.Kids(); {
	case pattern.Text() == "_":
		return tree.Bool(true)
	case pattern.Is("case_pattern") && len(parts) == 1 && parts[0].Text() == pattern.Text():
		return r.fits(subject, parts[0])
	case pattern.Is("dotted_name") && len(parts) == 1:
		return tree.Block(r.assign(tree.Name(pattern.Text()), subject), tree.Bool(true))
	case pattern.Is("string", "integer", "float", "true", "false", "none"):
		return tree.Op("==", subject, r.Lower(pattern))
	case pattern.Is("tuple_pattern", "list_pattern") && !slices.ContainsFunc(parts, func(part *lower.Node) bool { return part.Kid(0).Is("splat_pattern") }):
		return r.fitsSequence(subject, parts)
	case pattern.Is("class_pattern") && len(parts) == 1:
		return tree.Op("isType", subject, tree.Name(parts[0].Text()))
	case pattern.Is("class_pattern") && len(parts) == 2 && slices.Contains([]string{"str", "int", "float", "bool", "list", "tuple", "dict"}, parts[0].Text()):
		return tree.Op("&&", tree.Op("isType", subject, tree.Name(parts[0].Text())), r.fits(subject, parts[1]))
	}
	return tree.Op("fits", subject, tree.String(pattern.Text()))
}

func (r *reader) fitsSequence(subject *tree.Node, parts []*lower.Node) *tree.Node {
	all := tree.Op("&&", tree.Op("isType", subject, tree.Name("tuple")), tree.Op("==", tree.Op("len", subject), tree.Number(strconv.Itoa(len(parts)))))
	for i, part := range parts {
		all.Kids = append(all.Kids, r.fits(tree.Index(subject, tree.Number(strconv.Itoa(i))), part))
	}
	return all
}
