package ruby

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (r *reader) step(c *fluent.Call) *tree.Node {
	takesKeywords, isOwn := r.methods[c.Name]
	switch {
	case c.Owner == nil && isOwn:
		if !takesKeywords {
			c.Args = gathered(c.Args)
		}
		return cmp.Or(structure(c), helperCall(c))
	case c.Owner == nil && c.Is("matcher") && c.Block() != nil:
		return customMatcher(c)
	case c.Owner == nil, c.On("RSpec") && c.Called:
		if known := cmp.Or(structure(c), control(c), r.expectation(c)); known != nil {
			return known
		}
		return cmp.Or(assertion(c), helperCall(c))
	case c.Is("define") && c.On("Matchers") && c.Block() != nil:
		return customMatcher(c)
	case !c.Called:
		return nil
	case strings.HasPrefix(c.Name, "must_"), strings.HasPrefix(c.Name, "wont_"):
		return must(c.Owner, c.Link)
	case c.Is("should", "should_not") && len(c.Args) > 0:
		return r.expect(c.Owner, c.Link)
	}
	return cmp.Or(iteration(c), mocking(c), method(c))
}

// helperCall passes a block by name.
func helperCall(c *fluent.Call) *tree.Node {
	if block := c.Arg(-1); block.Is(tree.KindFunc) && !isMatcherName(c.Name) {
		c.Args = append(slices.Clone(c.Args[:len(c.Args)-1]), tree.Field(givenBlock, block))
		return c.After(nil)
	}
	return nil
}

func isMatcherName(name string) bool {
	return slices.Contains([]string{"change", "satisfy", "raise_error", "raise_exception", "receive", "match"}, name)
}

func control(c *fluent.Call) *tree.Node {
	switch block := c.Block(); {
	case c.Is("skip", "pending", "omit", "pend") && block == nil && len(c.Rest) == 0:
		return tree.Skip()
	case c.Is("omit_if"):
		return lower.SkipIf(c.Arg(0), c.Span)
	case c.Is("omit_unless"):
		return lower.SkipIf(tree.Not(c.Arg(0)), c.Span)
	case c.Is("flunk"):
		return tree.Fail()
	case c.Is("raise", "fail"):
		if name := cmp.Or(c.Arg(0), tree.Nil()).Text; name == "Skip" {
			return tree.Skip()
		}
		return tree.Throw(c.Arg(0))
	case c.Is("lambda", "proc") && block != nil:
		return block
	case c.Is("aggregate_failures") && block != nil:
		return tree.Block(fluent.Body(block)...)
	case c.Is("suppress") && block != nil:
		return tree.Try(tree.Block(fluent.Body(block)...), nil, tree.Catch("", c.Args[:len(c.Args)-1]).At(c.Span))
	case c.Is("anything", "any_args", "kind_of", "instance_of", "an_instance_of", "a_kind_of"):
		return tree.Op("any", c.Args...)
	case c.Is("hash_including", "a_hash_including", "array_including", "a_string_including", "a_string_matching"):
		return tree.Op("subset", gathered(c.Args)...)
	}
	return nil
}

func iteration(c *fluent.Call) *tree.Node {
	block := c.Block()
	switch {
	case block == nil:
		return nil
	case c.Is("each", "each_pair"), c.Is("map") && (fluent.Holds(block, tree.KindAssert) || fluent.Holds(block, tree.KindTest)):
		return fluent.Each(tree.Op("items", c.Owner), block)
	case c.Is("each_key"):
		return fluent.Each(tree.Op("keys", c.Owner), block)
	case c.Is("each_value"):
		return fluent.Each(tree.Op("values", c.Owner), block)
	case c.Is("each_with_index"):
		slices.Reverse(block.Kid(0).Kids)
		return fluent.Each(tree.Op("enumerate", c.Owner), block)
	case c.Is("times"):
		return fluent.Each(lower.Range(tree.Number("0"), c.Owner, false), block)
	}
	return c.Method(quantifiers)
}

func method(c *fluent.Call) *tree.Node {
	switch {
	case c.Is("call") && (c.Owner.Is(tree.KindFunc) || c.On("block", "blk")):
		return tree.Call(c.Owner, c.Args...)
	case c.Block() != nil:
		return nil
	}
	return c.Method(methods)
}

// mocking lowers the stubs of minitest and Mocha.
func mocking(c *fluent.Call) *tree.Node {
	if !c.Arg(0).Is(tree.KindString) && !c.Is("verify") {
		return nil
	}
	switch {
	case c.Is("verify") && len(c.Args) == 0 && strings.Contains(strings.ToLower(c.Owner.Dotted()), "mock"):
		return tree.Assert(tree.Op("empty", tree.Op("unverified", c.Owner)))
	case c.Is("stub", "stubs", "define_singleton_method"):
		if block := c.Block(); block != nil && c.Is("stub") {
			return tree.Block(append([]*tree.Node{stub(c.Owner, c.Args[0].Text, c.Span, c.Args[1:len(c.Args)-1])}, fluent.Body(block)...)...)
		}
		return stub(c.Owner, c.Args[0].Text, c.Span, append(slices.Clone(c.Args[1:]), fluent.Answers(c.Take())...))
	case c.Is("expects"):
		return received(c.Owner, append([]fluent.Link{c.Link}, c.Take()...), false)
	}
	return nil
}

func stub(owner *tree.Node, name string, at tree.Span, answers []*tree.Node) *tree.Node {
	if owner.Is(tree.KindCall) && owner.Kid(0).Is(tree.KindMember) && owner.Kid(0).Text == "any_instance" || owner.Dotted() == anyInstance {
		return tree.Mock(nil, tree.String(name)).At(at)
	}
	return fluent.Stub(owner, fluent.Link{Name: name, Span: at}, answers...)
}

// anyInstance stands for every object of a class.
const anyInstance = "·any"

// assertion lowers minitest's assert and refute, and all that start with them.
func assertion(c *fluent.Call) *tree.Node {
	verb, word, _ := strings.Cut(c.Name, "_")
	if verb != "assert" && verb != "refute" || !c.Called {
		return nil
	}
	negated, args := verb == "refute", gathered(c.Args)
	for _, negation := range []string{"not", "no"} {
		if rest, found := strings.CutPrefix(word+"_", negation+"_"); found {
			word, negated = strings.TrimSuffix(rest, "_"), true
		}
	}
	var condition *tree.Node
	switch block := c.Block(); {
	case word == "":
		condition = c.Arg(0)
	case word == "raises", word == "raise", word == "raise_with_message":
		return raises(c.Link, cmp.Or(block, c.Arg(-1)))
	case word == "nothing_raised":
		return fluent.Completes(cmp.Or(block, c.Arg(-1)))
	case word == "predicate", word == "operator":
		condition = sent(c.Arg(0), c.Args[min(1, len(c.Args)):])
	case strings.HasPrefix(word, "in_") && len(args) == 2:
		args = append(args, tree.Number("0.001"))
		fallthrough
	default:
		if condition = assertions.Expand(word, args...); condition == nil {
			return nil
		}
		condition = refine(condition)
	}
	if negated {
		condition = tree.Not(condition)
	}
	return tree.Assert(condition)
}

// raises takes the classes among an assertion's arguments, as a string there only explains it.
func raises(link fluent.Link, action *tree.Node) *tree.Node {
	types := slices.DeleteFunc(slices.Clone(link.Args), func(arg *tree.Node) bool {
		return arg == action || arg.Is(tree.KindString) || arg.Is(tree.KindOp) || arg.Is(tree.KindPair)
	})
	errorType, message := tree.List(types...), lower.Named(link.Args, "match")
	if len(types) <= 1 {
		errorType = cmp.Or(lower.Last(types), standardError()[0])
	}
	if strings.HasSuffix(link.Name, "message") {
		message = link.Arg(1)
	}
	return tree.Assert(tree.Op("raises", action, errorType, message))
}

// sent is the result of sending an object a message: a name and its arguments.
func sent(owner *tree.Node, message []*tree.Node) *tree.Node {
	if len(message) == 0 || !message[0].Is(tree.KindString) {
		return tree.Op("send", append([]*tree.Node{owner}, message...)...)
	}
	name, args := message[0].Text, message[1:min(2, len(message))]
	if len(args) == 1 && strings.Trim(name, "<>=!") == "" {
		return tree.Op(name, owner, args[0])
	}
	call := &fluent.Call{Owner: owner, Link: fluent.Link{Name: name, Args: args, Called: true}}
	return cmp.Or(call.Method(methods), call.After(owner))
}

// must lowers an expectation of minitest's spec form.
func must(subject *tree.Node, link fluent.Link) *tree.Node {
	link.Args = gathered(link.Args)
	switch {
	case link.Is("must_raise"):
		return raises(link, subject)
	case link.Is("must_be"):
		return tree.Assert(sent(subject, link.Args))
	case link.Is("wont_be"):
		return tree.Assert(tree.Not(sent(subject, link.Args)))
	case link.Is("must_output", "must_be_silent", "must_throw"):
		subject = tree.Op("output", tree.Call(subject))
	}
	return tree.Assert(minitest.Condition(subject, link))
}
