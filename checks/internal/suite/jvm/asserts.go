package jvm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// classic lowers assertEquals, assertThrows and their like.
func (f *File) classic(c *fluent.Call) *tree.Node {
	switch {
	case c.Is("assertThrows", "assertThrowsExactly", "expectThrows", "assertFailsWith", "assertFails", "shouldThrow", "shouldThrowExactly", "shouldThrowAny", "shouldThrowUnit"):
		return throws(c)
	case c.Is("shouldThrowWithMessage", "shouldThrowMessage"):
		return tree.Assert(tree.Op("==", tree.Op("message", throws(c)), c.Arg(0)))
	case c.Is("assertDoesNotThrow", "shouldNotThrowAny", "shouldNotThrow"):
		return tree.Block(tree.Bind(lower.Subject(), cmp.Or(c.Block(), c.Arg(0))), fluent.Completes(lower.Subject()).At(c.Span), tree.Call(lower.Subject()))
	case c.Is("catchThrowable", "catchException", "catchThrowableOfType"):
		return tree.Op("error", cmp.Or(c.Block(), c.Arg(0)))
	case assertions[c.Name+"/1"] != "" && (!c.Is("check") || len(c.Args) == 1 || c.Block() != nil):
		operand := immediate(f.operands(c, 1)[0])
		if c.Is("assertNotNull") {
			return assertJ.Expect(operand, []fluent.Link{{Name: "isNotNull", Span: c.Span}})
		}
		return tree.Assert(assertions.Expand(c.Name+"/1", operand))
	case assertions[c.Name+"/2"] == "":
		return nil
	}
	if c.Is("assertIs", "assertIsNot") {
		c.Args = slices.Concat(c.Types, c.Args)
	}
	args := f.operands(c, 2)
	if c.Is("assertInstanceOf", "assertIs") {
		return assertJ.Expect(args[1], []fluent.Link{{Name: "isInstanceOf", Args: args[:1], Span: c.Span}})
	}
	if strings.HasSuffix(c.Name, "Equals") && f.uses("org.testng.Assert") && !f.uses("org.testng.AssertJUnit") {
		args[0], args[1] = args[1], args[0]
	}
	if tolerance := cmp.Or(lower.Named(c.Args, "absoluteTolerance"), args[2]); fluent.IsTolerance(tolerance) && c.Is("assertEquals", "assertArrayEquals") {
		return tree.Assert(tree.Op("near", args[1], args[0], tolerance))
	}
	return tree.Assert(assertions.Expand(c.Name+"/2", args...))
}

// operands returns an assertion's operands and the argument after them. JUnit 4
// puts a message before them, and the other libraries put it last.
func (f *File) operands(c *fluent.Call, count int) []*tree.Node {
	args := lower.Positional(c.Args)
	if expected := lower.Named(c.Args, "expected", "illegal"); expected != nil {
		args = slices.Insert(args, 0, expected)
	}
	if actual := lower.Named(c.Args, "actual"); actual != nil {
		args = slices.Insert(args, min(count-1, len(args)), actual)
	}
	if len(args) > count && f.leadsWithMessage(args, count) {
		args = args[1:]
	}
	return append(args, make([]*tree.Node, count+1)...)[:count+1]
}

func (f *File) leadsWithMessage(args []*tree.Node, count int) bool {
	first, last := args[0], lower.Last(args)
	isOld := f.uses("org.junit.Assert", "org.junit.Assume", "junit.framework", "org.testng.AssertJUnit")
	isNew := f.uses("org.junit.jupiter.api.Assertions", "org.junit.jupiter.api.Assumptions", "kotlin.test.assert", "kotlin.test.*", "org.testng.Assert.")
	switch {
	case isOld && isNew, !isOld && !isNew:
		return isText(first) && !isText(last) && !last.Is(tree.KindFunc)
	case isOld:
		return isText(first) || len(args) > count+1 || count == 1 || !fluent.IsTolerance(last)
	}
	return false
}

func isText(n *tree.Node) bool {
	return n.Is(tree.KindString) || n.Is(tree.KindOp) && n.Text == "+" && slices.ContainsFunc(n.Kids, isText)
}

func throws(c *fluent.Call) *tree.Node {
	args := slices.DeleteFunc(lower.Positional(c.Args), isText)
	var errorType *tree.Node
	if len(c.Types) > 0 {
		errorType = c.Types[0]
	} else if len(args) > 1 {
		errorType, args = args[0], args[1:]
	}
	if len(args) == 0 {
		return nil
	}
	return tree.Assert(tree.Op("raises", args[0], cmp.Or(errorType, lower.Named(c.Args, "exceptionClass")), nil)).At(c.Span)
}

// fluent lowers the chains of AssertJ, Truth and assertk, and Hamcrest's matchers.
func (f *File) fluent(c *fluent.Call) *tree.Node {
	throwing := fluent.Link{Name: "throws", Called: true, Span: c.Span}
	switch name := c.Name; {
	case c.Is("assumeThat") && len(c.Args) > 1:
		return lower.SkipIf(tree.Not(f.matcher(c.Arg(-2), c.Arg(-1))), c.Span)
	case c.Is("assumeThat"):
		return lower.SkipIf(tree.Not(assertJ.Condition(c.Arg(0), c.Next())), c.Span)
	case c.Is("assertThat") && len(lower.Positional(c.Args)) > 1 && len(c.Rest) == 0:
		if len(c.Args) == 2 && isText(c.Args[0]) && !c.Args[1].Is(tree.KindCall) {
			return tree.Assert(c.Args[1])
		}
		return tree.Block(tree.Bind(lower.Subject(), c.Arg(-2)), tree.Assert(f.matcher(lower.Subject(), c.Arg(-1))).At(c.Span))
	case c.Is("assertThat") && f.isOwnAssertThat(c):
		return nil
	case c.Is("assertThat", "assertThatCode", "assertThatObject", "expectThat"), c.Is("then") && f.uses("org.assertj.core.api.BDD"):
		return f.expect(c.Arg(0), c.Take())
	case c.Is("assertWithMessage", "assertAbout"):
		return f.expect(c.Next().Arg(0), c.Take())
	case c.Is("assertThatThrownBy", "assertFailure", "thenThrownBy"):
		return assertJ.Expect(c.Arg(0), append([]fluent.Link{throwing}, c.Take()...))
	case strings.HasPrefix(name, "assertThat") && (strings.HasSuffix(name, "Exception") || name == "assertThatExceptionOfType"):
		for len(c.Rest) > 1 && !c.Rest[0].Is("isThrownBy") {
			c.Next()
		}
		if name == "assertThatNoException" {
			return fluent.Completes(c.Next().Arg(0))
		}
		throwing.Args = []*tree.Node{cmp.Or(c.Arg(0), tree.Name(strings.TrimPrefix(name, "assertThat")))}
		return assertJ.Expect(c.Next().Arg(0), append([]fluent.Link{throwing}, c.Take()...))
	}
	return nil
}

// isOwnAssertThat reports whether a chain opens an assertion class of the project.
func (f *File) isOwnAssertThat(c *fluent.Call) bool {
	imported := slices.ContainsFunc(f.imports, func(name string) bool { return strings.HasSuffix(name, ".assertThat") && !hasPrefix(name, libraries) })
	qualified := c.Owner.Is(tree.KindName) && IsClassName(c.Owner.Text)
	return (imported || qualified) && len(c.Rest) > 0 && !slices.ContainsFunc(c.Rest, func(link fluent.Link) bool {
		return assertJ.Known(lower.Subject(), link) != nil && !link.Is("isNotNull")
	})
}

func (f *File) expect(subject *tree.Node, links []fluent.Link) *tree.Node {
	if f.uses("com.google.common.truth") && !slices.ContainsFunc(links, func(link fluent.Link) bool { return link.Is("inOrder") }) {
		return truth.Expect(subject, links)
	}
	var flat []fluent.Link
	for _, link := range links {
		// In assertk's all { ... }, each statement is a matcher of the same subject.
		if statements := fluent.Body(link.Block()); link.Is("all") && link.Block() != nil && !slices.ContainsFunc(statements, isNoMatcher) {
			for _, statement := range statements {
				flat = append(flat, lastLink(statement))
			}
		} else {
			flat = append(flat, link)
		}
	}
	return assertJ.Expect(subject, flat)
}

func isNoMatcher(n *tree.Node) bool { return !n.Is(tree.KindCall) || !n.Kid(0).Is(tree.KindName) }

// matcher is what one of Hamcrest's matchers demands. A plain value asks for equality.
func (f *File) matcher(subject, n *tree.Node) *tree.Node {
	if n.Is(tree.KindOp) && n.Text == "any" {
		return tree.Op("!=", subject, tree.Nil())
	}
	owner, link := fluent.Invocation(n)
	if owner != nil || !link.Called {
		return tree.Op("==", subject, n)
	}
	if own := f.shorthands.Match(link, f.step, func(n *tree.Node) *tree.Node { return f.matcher(subject, n) }); own != nil {
		return own
	}
	var inner []*tree.Node
	for _, arg := range link.Args {
		if link.Is("allOf", "anyOf") {
			inner = append(inner, f.matcher(subject, arg))
		}
	}
	switch {
	case link.Is("is"):
		return f.matcher(subject, link.Arg(0))
	case link.Is("not"):
		return tree.Not(f.matcher(subject, link.Arg(0)))
	case link.Is("allOf"):
		return lower.All(inner...)
	case link.Is("anyOf"):
		return lower.Any(inner...)
	case link.Is("isA"):
		return tree.Op("isType", subject, link.Arg(0))
	case link.Is("hasSize") && link.Arg(0).Is(tree.KindCall):
		return f.matcher(tree.Op("len", subject), link.Arg(0))
	case link.Is("everyItem"):
		return f.matcher(tree.Op("each", subject), link.Arg(0))
	case link.Is("hasProperty") && link.Arg(0).Is(tree.KindString):
		return f.matcher(fluent.Property(subject, link.Arg(0)), link.Arg(1))
	case constructsValue(link):
		return tree.Op("==", subject, n)
	}
	return hamcrest.Condition(subject, link)
}

// constructsValue reports whether a call is a constructor's, and so no matcher.
func constructsValue(link fluent.Link) bool {
	return IsClassName(link.Name) && !strings.HasSuffix(link.Name, "Matcher")
}
