package csharp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (r *reader) marks(n *lower.Node) lower.Marks {
	var marks lower.Marks
	for _, list := range n.All("attribute_list") {
		for _, attribute := range list.All("attribute") {
			mark := lower.Mark{Name: strings.TrimSuffix(lower.Simple(attribute.Get("name").Text()), "Attribute"), Span: attribute.Span}
			for _, arg := range attribute.Get("attribute_argument_list").Kids() {
				value := r.At(arg, "-1")
				if value.Is(tree.KindAssign) {
					value = tree.Field(value.Kid(0).Dotted(), value.Kid(1))
				} else if arg.Has("=") {
					value = tree.Field(arg.Kid(0).Text(), value)
				}
				mark.Args = append(mark.Args, value)
			}
			if slices.ContainsFunc(r.around(attribute, nil), func(each region) bool { return each.when.Text == "false" }) && !isTestMark(mark) {
				continue
			}
			marks = append(marks, mark)
		}
	}
	return marks
}

func isTestMark(mark lower.Mark) bool {
	return slices.Contains([]string{"Test", "TestCase", "TestCaseSource"}, mark.Name) ||
		slices.ContainsFunc([]string{"Fact", "Theory", "TestMethod"}, func(suffix string) bool { return strings.HasSuffix(mark.Name, suffix) })
}

func (r *reader) method(n *lower.Node) *tree.Node {
	marks, function := r.marks(n), r.function(n)
	params, body := function.Kid(0).Kids, function.Kid(1).Kids
	at := slices.IndexFunc(marks, isTestMark)
	switch {
	case marks.Find("SetUp", "OneTimeSetUp", "TestInitialize", "ClassInitialize") != nil, function.Text == "InitializeAsync":
		return tree.Before(body...)
	case marks.Find("TearDown", "OneTimeTearDown", "TestCleanup") != nil, function.Text == "Dispose", function.Text == "DisposeAsync":
		return tree.After(body...)
	case at < 0, r.mstest && !hasModifier(n, "public"):
		return function
	}
	if expected := marks.Find("ExpectedException"); expected != nil && len(expected.Args) > 0 {
		body = []*tree.Node{lower.Raises(body, expected.Args[0], nil).At(expected.Span)}
	}
	if slices.ContainsFunc(marks, func(mark lower.Mark) bool { return mark.Named("ExpectedResult") != nil }) {
		result, want := tree.Call(tree.Func("", nil, body...)), tree.Name("·expected")
		params, body = append(params, want), []*tree.Node{tree.Assert(tree.Op("==", result, want)).At(n.Span)}
	}
	markers := skips(marks)
	for _, each := range r.regions {
		if start := marks[at].Start; each.Start < start && start < each.stop && !r.isAlternative(each, marks) {
			markers = append(markers, lower.SkipIf(tree.Not(each.when), each.Span))
		}
	}
	return r.tabulate(n, marks, params, tree.Test(tree.String(function.Text), append(markers, body...)...).At(n.Span))
}

// isAlternative reports whether a method is also marked as a test outside a region.
func (r *reader) isAlternative(each region, marks lower.Marks) bool {
	return slices.ContainsFunc(marks, func(mark lower.Mark) bool { return isTestMark(mark) && mark.Start > each.stop })
}

func skips(marks lower.Marks) []*tree.Node {
	var found []*tree.Node
	for _, mark := range marks {
		isRow := mark.Name == "TestCase" || mark.Name == "InlineData" || mark.Name == "DataRow"
		switch name := mark.Name; {
		case isRow:
		case mark.Named("SkipUnless", "SkipWhen") != nil:
			found = append(found, lower.SkipIf(tree.Op("skips", mark.Named("SkipUnless", "SkipWhen")), mark.Span))
		case name == "Ignore", name == "Explicit", isSkipped(mark):
			found = append(found, tree.Skip().At(mark.Span))
		case name == "Trait", name == "Category", name == "TestCategory":
			found = append(found, tree.Tag(lower.Last(mark.Args)).At(mark.Span))
		case name == "Platform", name == "OSCondition", name == "Culture", name == "ConditionalFact", name == "ConditionalTheory", strings.HasPrefix(name, "SkipOn"):
			found = append(found, lower.SkipIf(tree.Op(name, mark.Args...), mark.Span))
		case isTestMark(mark) && strings.Contains(name, "Only"):
			found = append(found, lower.SkipIf(tree.Name(name), mark.Span))
		}
	}
	return found
}

func isSkipped(mark lower.Mark) bool {
	reason := mark.Named("Skip", "Ignore", "IgnoreReason", "IgnoreMessage", "Explicit")
	return reason != nil && !reason.Is(tree.KindNil) && reason.Text != "false"
}

// tabulate runs a test once for each of its rows and values.
func (r *reader) tabulate(n *lower.Node, marks lower.Marks, params []*tree.Node, test *tree.Node) *tree.Node {
	for _, param := range n.Get("parameters").All("parameter") {
		if values := r.marks(param).Find("Values", "ValueSource"); values != nil && len(values.Args) > 0 {
			items := tree.List(values.Args...)
			if values.Name == "ValueSource" {
				items = provider(*values)
			}
			test = tree.Each(r.At(param, "name"), items, test).At(n.Span)
		}
	}
	rows := tree.List()
	for _, mark := range marks {
		switch mark.Name {
		case "InlineData", "TestCase", "DataRow":
			row := rowOf(lower.Append(lower.Positional(mark.Args), mark.Named("ExpectedResult"))).At(mark.Span)
			if isSkipped(mark) {
				row = tree.Op("skipped", row).At(mark.Span)
			} else if conditions := r.skipsOfRow(n, mark); conditions != nil {
				row = tree.Op("skipped", row, tree.Func("", nil, conditions...)).At(mark.Span)
			}
			rows.Kids = append(rows.Kids, row)
		case "MemberData", "TestCaseSource", "DynamicData", "ClassData":
			rows.Kids = append(rows.Kids, tree.Spread(provider(mark)))
		}
	}
	if len(rows.Kids) == 0 {
		return test
	}
	pattern := tree.List(params...)
	if len(params) == 1 && !params[0].Is(tree.KindSpread) {
		pattern = params[0]
	}
	if len(rows.Kids) == 1 && rows.Kid(0).Is(tree.KindSpread) {
		rows = rows.Kid(0).Kid(0)
	}
	return tree.Each(pattern, rows, test).At(n.Span)
}

// skipsOfRow lowers the #if directives around one row of a method.
func (r *reader) skipsOfRow(method *lower.Node, row lower.Mark) (found []*tree.Node) {
	for _, each := range r.regions {
		if each.Start < row.Start && row.Start < each.stop && each.stop < method.End {
			found = append(found, lower.SkipIf(tree.Not(each.when), each.Span))
		}
	}
	return found
}

// rowOf is the arguments of one run. A single one stands for itself, as in TheoryData<T>.
func rowOf(args []*tree.Node) *tree.Node {
	if len(args) == 1 && args[0] != nil {
		return args[0]
	}
	return tree.List(args...)
}

// provider reads the member that an attribute names.
func provider(mark lower.Mark) *tree.Node {
	args := lower.Positional(mark.Args)
	at := slices.IndexFunc(args, func(arg *tree.Node) bool { return arg.Is(tree.KindString) })
	if at < 0 {
		return tree.Call(tree.Member(tree.Call(lower.Last(args)), "GetEnumerator"))
	}
	member := tree.Name(args[at].Text)
	if owner := cmp.Or(mark.Named("MemberType"), lower.Last(args[:at])); owner != nil {
		member = tree.Member(owner, member.Text)
	}
	return tree.Op("provided", member)
}
