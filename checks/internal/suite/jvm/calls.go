package jvm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// Finish gives the library calls in a file's plain syntax their meaning.
func (f *File) Finish(body []*tree.Node) (*tree.File, error) {
	f.declared, f.shorthands = fluent.Declared(body), fluent.ShorthandsOf(body)
	body, err := fluent.Rewrite(body, f.step)
	if err != nil {
		return nil, err
	}
	return &tree.File{Body: body}, nil
}

func (f *File) step(c *fluent.Call) *tree.Node {
	switch {
	case !c.Called:
		return property(c)
	case c.Owner == nil && f.declared[c.Name]:
		return nil
	case c.Owner != nil && f.Extensions[c.Name]:
		return tree.Call(tree.Name(c.Name), append([]*tree.Node{c.Owner}, c.Args...)...)
	case c.On(holders...):
		c.Owner = nil
	}
	if c.Owner == nil || c.Is("assertThat", "assertThatThrownBy", "assertEquals", "assertTrue", "assertFalse", "assertNull", "assertNotNull") {
		for _, read := range []func(*fluent.Call) *tree.Node{f.classic, f.fluent, f.control, f.spec, mocking} {
			if known := read(c); known != nil {
				return known
			}
		}
	}
	if known := library(c); known != nil || c.Owner == nil {
		return known
	}
	return f.onValue(c)
}

func property(c *fluent.Call) *tree.Node {
	switch {
	case c.Owner == nil:
		return nil
	case c.Is("size", "length"):
		return tree.Op("len", c.Owner)
	case c.Is("message", "keys", "entries"):
		return tree.Op(c.Name, c.Owner)
	case c.Is("java"):
		return c.Owner
	}
	return constants.Expand(c.Qualified())
}

func library(c *fluent.Call) *tree.Node {
	switch name := c.Qualified(); {
	case c.Owner != nil && name == c.Name:
		return nil
	case slices.Contains(rowMakers, name) && len(c.Args) == 1:
		return c.Args[0]
	case slices.Contains(rowMakers, name), slices.Contains(lists, name):
		if len(c.Args) == 1 && c.Is("asList", "of") && c.Args[0].Is(tree.KindList) && c.Args[0].Kid(0).Is(tree.KindList) {
			return c.Args[0] // An array of rows is passed as the arguments.
		}
		return tree.List(c.Args...)
	case name == "ArrayList" && len(c.Args) == 0:
		return tree.List()
	case name == "Map.of", name == "ImmutableMap.of":
		record := tree.Record("")
		for pair := range slices.Chunk(c.Args, 2) {
			record.Kids = append(record.Kids, tree.Pair(pair[0], lower.Last(pair)).At(pair[0].Span))
		}
		return record
	case name == "mapOf", name == "mutableMapOf", name == "emptyMap", name == "Collections.emptyMap":
		record := tree.Record("")
		for _, entry := range c.Args {
			record.Kids = append(record.Kids, tree.Pair(cmp.Or(entry.Kid(0), entry), entry.Kid(1)).At(entry.Span))
		}
		return record
	case name == "Thread" && c.Block() != nil, name == "thread" && c.Block() != nil:
		return tree.Inert("runs on another thread", c.After(nil))
	case functions[name] == "a" && len(c.Args) != 1 && !strings.HasSuffix(name, "Null"):
		return nil // A function of the project that shares a name such as same or offset.
	default:
		return asList(functions.Expand(name, c.Args...))
	}
}

func asList(n *tree.Node) *tree.Node {
	if n.Is(tree.KindOp) && n.Text == "pair" {
		return tree.List(n.Kids...)
	}
	return n
}

// onValue lowers a method call that is no static function of a library.
func (f *File) onValue(c *fluent.Call) *tree.Node {
	switch block := c.Block(); {
	case c.Is("forEach", "forAll") && len(c.Args) == 1, c.Is("map") && fluent.Holds(block, tree.KindTest):
		return fluent.Each(tree.Op("items", c.Owner), c.Args[0])
	case c.Is("forEachIndexed") && block != nil:
		return fluent.Each(tree.Op("enumerate", c.Owner), block)
	case c.Is("expect") && len(c.Args) == 1 && f.uses("org.junit.rules"):
		return fluent.Expects(c.Args[0], nil)
	case c.Is("expectMessage") && len(c.Args) == 1:
		message := tree.Op("message", lower.Subject())
		if c.Args[0].Is(tree.KindCall) {
			return fluent.Expects(nil, f.matcher(message, c.Args[0]))
		}
		return fluent.Expects(nil, tree.Op("contains", message, c.Args[0]))
	case c.Is("should", "shouldNot") && len(c.Args) == 1 && block == nil:
		condition := kotest.Condition(c.Owner, lastLink(c.Args[0]))
		if c.Is("shouldNot") {
			condition = tree.Not(condition)
		}
		return tree.Assert(condition)
	case f.Spec && c.Is("config", "should", "when", "When") && block != nil:
		return configured(c)
	case strings.HasPrefix(c.Name, "should") && f.uses("io.kotest", "io.kotlintest", "org.amshove.kluent") || c.Is("shouldBe", "shouldNotBe"):
		if len(c.Args) > 1 && strings.Contains(c.Name, "ContainExactly") {
			c.Args = []*tree.Node{tree.List(c.Args...)}
		}
		return kotest.Expect(c.Owner, []fluent.Link{c.Link})
	}
	return cmp.Or(f.response(c), asList(c.Method(methods)))
}

func lastLink(n *tree.Node) fluent.Link {
	_, link := fluent.Invocation(n)
	return link
}

// control lowers what fails, skips or merely runs its argument.
func (f *File) control(c *fluent.Call) *tree.Node {
	switch block := c.Block(); {
	case c.Is("fail", "failWithMessage", "failWithActualExpectedAndMessage", "failWithActual", "failBecauseExceptionWasNotThrown", "shouldHaveThrown"):
		return tree.Fail()
	case c.Is("error") && len(c.Args) == 1:
		return tree.Throw(c.Args[0])
	case c.Is("abort"):
		return tree.Skip()
	case assumptions[c.Name] != "":
		return lower.SkipIf(assumptions.Expand(c.Name, immediate(f.operands(c, 1)[0])), c.Span)
	case c.Is("assumingThat"):
		return tree.If(immediate(c.Arg(0)), tree.Block(fluent.Body(c.Arg(1))...), nil)
	case c.Is("dynamicTest") && len(c.Args) > 1:
		return tree.Test(c.Args[0], fluent.Body(c.Arg(-1))...)
	case c.Is("assertAll", "assertSoftly") && len(c.Args) > 0:
		all := tree.Block()
		for _, arg := range c.Args {
			if arg.Is(tree.KindFunc) {
				arg = tree.Call(arg, tree.Name("softly"))
			}
			all.Kids = append(all.Kids, arg)
		}
		return all
	case c.Is("runCatching") && block != nil && !slices.ContainsFunc(c.Rest, func(link fluent.Link) bool { return link.Is("getOrThrow") }):
		return tree.Op("outcome", fluent.Swallow(fluent.Body(block)...))
	case c.Is("repeat") && block != nil:
		return fluent.Each(lower.Range(tree.Number("0"), c.Arg(0), false), block)
	case block != nil && slices.Contains(wrappers, c.Name):
		return tree.Block(fluent.Body(block)...)
	}
	return nil
}

// immediate is the value of a condition that may be given as a function.
func immediate(condition *tree.Node) *tree.Node {
	if condition.Is(tree.KindFunc) {
		return tree.Call(condition)
	}
	return condition
}

// Throw lowers a throw, of which some skip the test and some only fail it.
func Throw(thrown *tree.Node) *tree.Node {
	switch name := cmp.Or(thrown.Kid(0), tree.Nil()).Text; {
	case !thrown.Is(tree.KindCall):
	case name == "SkipException", name == "TestAbortedException", name == "AssumptionViolatedException":
		return tree.Skip()
	case name == "AssertionError", name == "AssertionFailedError":
		return tree.Fail()
	}
	return tree.Throw(thrown)
}

// Reference lowers owner::name, given as a member, to a function that calls it.
// With Type::name, the function's argument is the receiver.
func Reference(member *tree.Node, isMethod bool) *tree.Node {
	owner := member.Kid(0)
	if owner == nil {
		return member
	}
	if !IsClassName(owner.Text) {
		rest := tree.Spread(tree.Name("·rest"))
		return tree.Func("", []*tree.Node{rest}, tree.Call(member, rest))
	}
	read := tree.Member(lower.Subject(), member.Text)
	if isMethod {
		read = tree.Call(read)
	}
	return tree.Func("", []*tree.Node{lower.Subject()}, lower.Result(read))
}
