package csharp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// operands puts an assertion's arguments in order, with its type arguments first.
func operands(c *fluent.Call) []*tree.Node {
	args := lower.Positional(c.Args)
	if expected := lower.Named(c.Args, "expected", "condition"); expected != nil {
		args = slices.Insert(args, 0, expected)
	}
	if actual := lower.Named(c.Args, "actual"); actual != nil {
		args = slices.Insert(args, min(1, len(args)), actual)
	}
	return append(args, nil, nil, nil)
}

func (r *reader) assertion(c *fluent.Call) *tree.Node {
	args := operands(c)
	switch name := c.Name; {
	case name == "Fail":
		return tree.Fail()
	case name == "Pass":
		return tree.Return(nil)
	case name == "Multiple", name == "MultipleAsync":
		all := tree.Block()
		for _, arg := range c.Args {
			all.Kids = append(all.Kids, tree.Call(arg))
		}
		return all
	case strings.HasPrefix(name, "DoesNotThrow"), strings.HasPrefix(name, "NotThrow"):
		return fluent.Completes(args[0])
	case strings.HasPrefix(name, "Throw"), strings.HasPrefix(name, "Catch"):
		return throws(c)
	case name == "That" && args[1] != nil && !args[1].Is(tree.KindString):
		return that(args[0], args[1], c.Span)
	case c.Is("IsType", "IsAssignableFrom", "IsInstanceOf") || name == "IsInstanceOfType" && len(c.Types) > 0:
		args = slices.Concat(c.Types, args)
		return should.Expect(args[1], []fluent.Link{{Name: "BeOfType", Args: args[:1], Span: c.Span}})
	case name == "Single" && args[1] == nil:
		return should.Expect(args[0], []fluent.Link{{Name: "ContainSingle", Span: c.Span}})
	case name == "All" && args[1] != nil:
		return fluent.Each(args[0], args[1])
	case name == "Collection" && args[0] != nil:
		return collection(c)
	case c.Is("Contains", "DoesNotContain", "Single") && args[1].Is(tree.KindFunc):
		return should.Expect(args[0], []fluent.Link{{Name: strings.Replace(name, "Single", "Contain", 1), Args: args[1:2], Span: c.Span}})
	case c.Is("Equal", "AreEqual"):
		return tree.Assert(equality(c, args))
	case name == "IsNotType":
		args = slices.Concat(c.Types, args)
	}
	condition := cmp.Or(assertions.Expand(c.Qualified(), args...), assertions.Expand(c.Name, args...))
	if r.mstest {
		condition = cmp.Or(assertions.Expand("mstest."+c.Qualified(), args...), condition)
	}
	if condition == nil && c.Is("Equals", "ReferenceEquals") {
		return nil
	}
	return tree.Assert(cmp.Or(condition, tree.Op(c.Name, c.Args...)))
}

// equality reads a third argument as a margin. In xUnit, a whole number is one of decimal places.
func equality(c *fluent.Call, args []*tree.Node) *tree.Node {
	margin := cmp.Or(lower.Named(c.Args, "tolerance", "delta", "precision"), args[2])
	isPlaces := c.Is("Equal") && lower.Named(c.Args, "tolerance") == nil && margin != nil &&
		(margin.Is(tree.KindNumber) && !strings.ContainsAny(margin.Text, ".eEdDfFmM") || strings.Contains(strings.ToLower(margin.Text), "prec"))
	switch {
	case isPlaces:
		return tree.Op("near", args[1], args[0], tree.Op("**", tree.Number("10"), tree.Op("-", margin)))
	case fluent.IsTolerance(margin):
		return tree.Op("near", args[1], args[0], margin)
	case lower.Named(c.Args, "ignoreCase", "ignoreWhiteSpaceDifferences", "ignoreAllWhiteSpace").Is(tree.KindBool), margin.Is(tree.KindBool) && margin.Text == "true":
		return tree.Op("loose", args[1], args[0])
	}
	return tree.Op("==", args[1], args[0])
}

func throws(c *fluent.Call) *tree.Node {
	args := lower.Positional(c.Args)
	errorType := lower.Last(c.Types)
	if errorType == nil && len(args) > 1 {
		errorType, args = args[0], args[1:]
	}
	if len(args) == 0 {
		return nil
	}
	if len(args) == 1 || args[0].Is(tree.KindFunc) || args[1].Is(tree.KindString) {
		return tree.Assert(tree.Op("raises", args[0], errorType, nil))
	}
	// xUnit takes the name of the parameter at fault first.
	links := []fluent.Link{{Name: "Throw", Types: lower.Append(nil, errorType)}, {Name: "WithParameterName", Args: args[:1], Span: c.Span}}
	return should.Expect(args[1], links)
}

func collection(c *fluent.Call) *tree.Node {
	size := tree.Op("==", tree.Op("len", lower.Subject()), tree.Number(strconv.Itoa(len(c.Args)-1)))
	all := tree.Block(tree.Bind(lower.Subject(), c.Args[0]), tree.Assert(size).At(c.Span))
	for i, inspector := range c.Args[1:] {
		all.Kids = append(all.Kids, tree.Call(inspector, tree.Index(lower.Subject(), tree.Number(strconv.Itoa(i)))))
	}
	return all
}

// that lowers NUnit's Assert.That.
func that(subject, chain *tree.Node, at tree.Span) *tree.Node {
	_, links := fluent.Links(chain)
	if len(links) < 2 || !links[0].Is("Throws") {
		return tree.Block(tree.Bind(lower.Subject(), subject), tree.Assert(constraint(lower.Subject(), chain)).At(at))
	}
	kind, rest := links[1], links[2:]
	if kind.Is("Nothing") {
		return fluent.Completes(subject)
	}
	if kind.Is("Exception") && len(rest) > 0 && rest[0].Is("TypeOf", "InstanceOf") {
		kind, rest = rest[0], rest[1:]
	}
	thrown := tree.Assert(tree.Op("raises", subject, cmp.Or(kind.Type(), tree.Name(kind.Name)), nil)).At(at)
	if len(rest) == 0 {
		return thrown
	}
	return tree.Block(tree.Bind(lower.Subject(), thrown), tree.Assert(constrained(lower.Subject(), rest)).At(at))
}

func constraint(subject, chain *tree.Node) *tree.Node {
	if chain == nil || chain.Is(tree.KindString) {
		return subject
	}
	_, links := fluent.Links(chain)
	if len(links) < 2 {
		return tree.Op("satisfies", subject, chain)
	}
	return constrained(subject, links[1:])
}

// constrained is the condition that the words of a constraint put on a subject.
func constrained(subject *tree.Node, links []fluent.Link) *tree.Node {
	for _, joint := range [][2]string{{"Or", "||"}, {"And", "&&"}} {
		if at := slices.IndexFunc(links, func(link fluent.Link) bool { return link.Is(joint[0]) }); at > 0 {
			return tree.Op(joint[1], constrained(subject, links[:at]), constrained(subject, links[at+1:]))
		}
	}
	if len(links) == 0 {
		return tree.Op("!=", subject, tree.Nil())
	}
	link, rest := links[0], links[1:]
	modifier := func(name string) int {
		return slices.IndexFunc(rest, func(link fluent.Link) bool { return link.Is(name) })
	}
	switch {
	case link.Is("Not", "No", "None"):
		return tree.Not(constrained(subject, rest))
	case link.Is("With", "And"):
		return constrained(subject, rest)
	case link.Is("Count", "Length", "Message"):
		return constrained(property(&fluent.Call{Owner: subject, Link: link}), rest)
	case link.Is("Property") && link.Arg(0) != nil:
		return constrained(tree.Member(subject, link.Arg(0).Text), rest)
	case link.Is("All"):
		return constrained(tree.Op("each", subject), rest)
	case link.Is("Exactly") && modifier("Items") == 0:
		return tree.Op("==", tree.Op("len", subject), link.Arg(0))
	case link.Is("Some", "One", "Exactly"):
		return tree.Op("contains", subject, constrained(tree.Op("each", subject), rest))
	case modifier("Within") >= 0:
		return tree.Op("near", subject, link.Arg(0), rest[modifier("Within")].Arg(0))
	case modifier("IgnoreCase") >= 0 && link.Is("EqualTo"):
		return tree.Op("loose", subject, link.Arg(0))
	}
	return constraints.Condition(subject, link)
}
