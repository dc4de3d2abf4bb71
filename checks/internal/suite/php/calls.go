package php

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (r *reader) step(c *fluent.Call) *tree.Node {
	switch {
	case !c.Called:
		return nil
	case c.Owner == nil && r.declared[c.Name]:
		for i, arg := range c.Args {
			if arg.Is(tree.KindPair) {
				c.Args[i] = tree.Field("$"+arg.Kid(0).Text, arg.Kid(1))
			}
		}
		return nil
	case c.On("Assert", "TestCase"), c.On("parent") && strings.HasPrefix(c.Name, "assert"):
		c.Owner = nil
	}
	if c.Owner != nil {
		return cmp.Or(response(c), mocking(c), c.Method(methods))
	}
	if known := cmp.Or(control(c), assertion(c), pestCall(c)); known != nil {
		return known
	}
	return functions.Expand(c.Name, c.Args...)
}

// response lowers the assertions that Laravel and its like chain on a result.
func response(c *fluent.Call) *tree.Node {
	word, isAssertion := strings.CutPrefix(c.Name, "assert")
	if !isAssertion || word == "" || c.Owner.Is(tree.KindName) && !strings.HasPrefix(c.Owner.Text, "$") && len(c.Rest) == 0 {
		return nil
	}
	subject := lower.Subject()
	if code := fluent.Status(word); code != nil && len(c.Args) == 0 {
		word, c.Args = "Status", []*tree.Node{code}
	}
	if condition := responses.Expand(word, append([]*tree.Node{subject}, c.Args...)...); condition != nil {
		return fluent.Chained(c, tree.Assert(condition))
	}
	if len(c.Rest) == 0 {
		return nil
	}
	return fluent.Chained(c, c.After(subject))
}

func control(c *fluent.Call) *tree.Node {
	thrown := lower.Subject()
	switch c.Name {
	case "markTestSkipped", "markTestIncomplete":
		return tree.Skip()
	case "fail":
		return tree.Fail()
	case "expectException", "setExpectedException":
		errorType := c.Arg(0)
		if errorType.Is(tree.KindString) {
			errorType = tree.Name(lower.Simple(errorType.Text))
		}
		return fluent.Expects(errorType, nil)
	case "expectExceptionMessage":
		return fluent.Expects(nil, tree.Op("contains", tree.Op("message", thrown), c.Arg(0)))
	case "expectExceptionMessageMatches", "expectExceptionMessageRegExp":
		return fluent.Expects(nil, tree.Op("matches", tree.Op("message", thrown), c.Arg(0)))
	case "expectExceptionCode":
		return fluent.Expects(nil, tree.Op("==", tree.Call(tree.Member(thrown, "getCode")), c.Arg(0)))
	case "expectExceptionObject":
		return fluent.Expects(c.Arg(0).Kid(0), tree.Op("contains", tree.Op("message", thrown), c.Arg(0).Kid(1)))
	case "expectOutputString":
		return tree.Assert(tree.Op("==", tree.Op("output"), c.Arg(0)))
	case "expectOutputRegex":
		return tree.Assert(tree.Op("matches", tree.Op("output"), c.Arg(0)))
	}
	return nil
}

func assertion(c *fluent.Call) *tree.Node {
	word, isAssertion := strings.CutPrefix(c.Name, "assert")
	if !isAssertion {
		return nil
	}
	args := lower.Positional(c.Args)
	if expected := lower.Named(c.Args, "expected"); expected != nil {
		args = slices.Insert(args, 0, expected)
	}
	if actual := lower.Named(c.Args, "actual", "condition"); actual != nil {
		args = slices.Insert(args, min(1, len(args)), actual)
	}
	if word == "That" && len(args) > 1 {
		_, constraint := fluent.Invocation(args[1])
		if !constraint.Called {
			return tree.Assert(tree.Op("loose", args[0], args[1]))
		}
		return tree.Assert(pest.Condition(args[0], constraint))
	}
	plain := strings.NewReplacer("DoesNot", "", "Not", "").Replace(word)
	condition := assertions.Expand(cmp.Or(plain, "True"), lower.Append(args, lower.Named(c.Args, "delta"))...)
	switch {
	case condition == nil:
		return nil
	case word == "NotFalse":
		return tree.Assert(tree.Op("!=", c.Arg(0), tree.Bool(false)))
	case plain != word:
		return tree.Assert(tree.Not(refine(condition)))
	}
	return tree.Assert(refine(condition))
}

// counts give the comparison that each of PHPUnit's and Mockery's words stands for.
var counts = map[string]string{
	"once": "==", "never": "==", "twice": "==", "exactly": "==", "times": "==", "atLeast": ">=", "atLeastOnce": ">=", "atMost": "<=",
}

// mocking lowers the expectations and stubs of PHPUnit and Mockery.
func mocking(c *fluent.Call) *tree.Node {
	if !c.Is("expects", "method", "shouldReceive", "shouldNotReceive", "shouldHaveReceived", "allows") || len(c.Args) != 1 || len(c.Rest) == 0 && c.Is("method", "expects", "allows") {
		return nil
	}
	method := fluent.Link{Span: c.Span}
	var mode fluent.Link
	var answers []*tree.Node
	for _, link := range append([]fluent.Link{c.Link}, c.Take()...) {
		switch {
		case link.Is("with"):
			method.Args = link.Args
			for i, arg := range link.Args {
				if arg.Is(tree.KindCall) && arg.Kid(0).Dotted() == "identicalTo" {
					method.Args[i] = arg.Kid(1)
				}
			}
		case counts[link.Name] != "":
			mode = link
		case link.Is("expects") && !link.Arg(0).Is(tree.KindString):
			_, mode = fluent.Invocation(link.Arg(0))
		case method.Name == "" && link.Arg(0).Is(tree.KindString):
			method.Name = link.Args[0].Text
		default:
			answers = append(answers, link.Args...)
		}
	}
	if own := map[string]string{"shouldNotReceive": "never", "shouldHaveReceived": "atLeastOnce"}[c.Name]; own != "" && mode.Name == "" {
		mode.Name = own
	}
	stub := fluent.Stub(c.Owner, method, answers...)
	if counts[mode.Name] == "" {
		return stub
	}
	count := cmp.Or(mode.Arg(0), tree.Number(cmp.Or(map[string]string{"never": "0", "twice": "2"}[mode.Name], "1")))
	return tree.Block(stub, fluent.Verify(c.Owner, method, counts[mode.Name], count).At(c.Span))
}
