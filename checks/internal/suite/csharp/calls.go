package csharp

import (
	"cmp"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// modes give the comparison that each of Moq's Times stands for.
var modes = map[string]string{"Once": "==", "Never": "==", "Exactly": "==", "AtLeast": ">=", "AtLeastOnce": ">=", "AtMost": "<=", "AtMostOnce": "<="}

func (r *reader) step(c *fluent.Call) *tree.Node {
	name := c.Qualified()
	switch {
	case c.Owner == nil && !c.Called && c.Is("Is", "Has", "Does", "Throws", "Contains") && len(c.Rest) > 0:
		// A constraint is read, word for word, by the assertion that it is passed to.
		chain := c.After(nil)
		for _, link := range c.Take() {
			chain = link.After(chain)
		}
		return chain
	case !c.Called:
		return property(c)
	case c.Owner == nil && r.declared[c.Name]:
		return nil
	case c.Owner != nil && r.extensions[c.Name]:
		return tree.Call(tree.Name(c.Name), append([]*tree.Node{c.Owner}, c.Args...)...)
	case skipping[name] != "":
		return lower.SkipIf(skipping.Expand(name, c.Args...), c.Span)
	case name == "Assume.That":
		return lower.SkipIf(tree.Not(constraint(c.Arg(0), c.Arg(1))), c.Span)
	case name == "AssertionScope", name == "Assert.EnterMultipleScope":
		return tree.Nil()
	case c.On("Assert", "ClassicAssert", "CollectionAssert", "StringAssert", "Should"):
		return r.assertion(c)
	case name == "Array.Empty", name == "Enumerable.Empty":
		return tree.List()
	case functions[name] != "" && (c.Owner == nil || name != c.Name):
		return functions.Expand(name, c.Args...)
	case c.Owner == nil:
		return nil
	case c.Is("Add") && r.types[c.Owner.Dotted()] == "TheoryData":
		return lower.Push(c.Owner, rowOf(c.Args).At(c.Span))
	}
	return cmp.Or(fluentCall(c), mocking(c), c.Method(methods))
}

func property(c *fluent.Call) *tree.Node {
	switch {
	case c.Owner == nil:
		return nil
	case c.Is("Count", "Length"):
		return tree.Op("len", c.Owner)
	case c.Is("Message", "Keys"):
		return tree.Op(strings.ToLower(c.Name), c.Owner)
	case c.Is("InnerException"):
		return tree.Member(c.Owner, "cause")
	}
	return constants.Expand(c.Qualified())
}

func fluentCall(c *fluent.Call) *tree.Node {
	switch {
	case c.Is("Should") && len(c.Args) == 0:
		links := c.Take()
		if len(links) == 1 && links[0].Is("BeEquivalentTo") && links[0].Arg(0) != nil {
			return equivalent(c.Owner, links[0])
		}
		for i, link := range links {
			if link.Is("Equal") && len(link.Args) > 1 {
				links[i].Args = []*tree.Node{tree.List(link.Args...)}
			}
		}
		return should.Expect(c.Owner, links)
	case strings.HasPrefix(c.Name, "Should") && isShouldly(c):
		return should.Expect(c.Owner, []fluent.Link{c.Link})
	case c.Is("Invoking", "Awaiting") && c.Block() != nil:
		return tree.Func("", nil, tree.Call(c.Block(), c.Owner))
	case c.Is("ForEach") && len(c.Args) == 1:
		return fluent.Each(c.Owner, c.Args[0])
	}
	return nil
}

// equivalent lowers BeEquivalentTo. An anonymous object asks only for its own
// fields, and the options may leave some out.
func equivalent(subject *tree.Node, link fluent.Link) *tree.Node {
	want, ignored := link.Args[0], tree.Call(tree.Name("IgnoreFields"), tree.Nil())
	link.Block().Walk(func(n *tree.Node) bool {
		if n.Is(tree.KindCall) && n.Kid(0).Is(tree.KindMember) && n.Kid(0).Text == "Excluding" {
			_, field := fluent.Invocation(n.Kid(1))
			ignored.Kids = append(ignored.Kids, tree.String(field.Name))
		}
		return true
	})
	if want.Is(tree.KindString) && len(link.Args) == 1 {
		return tree.Assert(tree.Op("loose", subject, want)) // Texts are compared without regard to case.
	}
	if len(ignored.Kids) > 2 {
		return tree.Assert(tree.Op("compared", subject, want, ignored))
	}
	if !want.Is(tree.KindRecord) || want.Text != "" || len(want.Kids) == 0 {
		return should.Expect(subject, []fluent.Link{link})
	}
	all := tree.Block(tree.Bind(lower.Subject(), subject))
	for _, field := range want.Kids {
		all.Kids = append(all.Kids, tree.Assert(tree.Op("==", tree.Index(lower.Subject(), field.Kid(0)), field.Kid(1))).At(link.Span))
	}
	return all
}

// isShouldly tells an assertion from a method of the code, such as ShouldRetry.
func isShouldly(c *fluent.Call) bool {
	for _, verb := range []string{"Be", "Not", "Contain", "Throw", "Have", "StartWith", "EndWith", "Match", "All", "Satisfy", "Equal"} {
		if strings.HasPrefix(c.Name, "Should"+verb) {
			return true
		}
	}
	return false
}

// mocking lowers the verifications and stubs of Moq and NSubstitute.
func mocking(c *fluent.Call) *tree.Node {
	one := tree.Number("1")
	switch {
	case c.Is("Verify", "VerifyGet") && c.Arg(0).Is(tree.KindFunc):
		_, method := fluent.Invocation(c.Args[0])
		_, mode := fluent.Invocation(c.Arg(1))
		if mode.Is("Never") {
			one = tree.Number("0")
		}
		return fluent.Verify(c.Owner, method, cmp.Or(modes[mode.Name], ">="), cmp.Or(mode.Arg(0), one))
	case c.Is("VerifyAll", "VerifyNoOtherCalls"):
		return tree.Assert(tree.Op("empty", tree.Op("unverified", c.Owner)))
	case c.Is("Received") && len(c.Rest) > 0:
		if len(c.Args) == 0 {
			return fluent.Verify(c.Owner, c.Next(), ">=", one)
		}
		return fluent.Verify(c.Owner, c.Next(), "==", c.Args[0])
	case c.Is("DidNotReceive", "DidNotReceiveWithAnyArgs") && len(c.Rest) > 0:
		return fluent.Verify(c.Owner, c.Next(), "==", tree.Number("0"))
	case c.Is("Setup") && c.Arg(0).Is(tree.KindFunc):
		_, method := fluent.Invocation(c.Args[0])
		return fluent.Stub(tree.Member(c.Owner, "Object"), method, fluent.Answers(c.Take())...)
	case c.Is("Returns") && c.Owner.Is(tree.KindCall) && c.Owner.Kid(0).Is(tree.KindMember):
		owner, method := fluent.Invocation(c.Owner)
		return fluent.Stub(owner, method, c.Args...)
	}
	return nil
}
