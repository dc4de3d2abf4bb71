package ruby

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// expectation lowers a chain that opens with expect, allow or one of their like.
func (r *reader) expectation(c *fluent.Call) *tree.Node {
	subject := cmp.Or(lower.Last(gathered(c.Args)), tree.Name("subject"))
	if strings.HasSuffix(c.Name, "_any_instance_of") {
		subject = tree.Name(anyInstance)
	}
	switch {
	case c.Is("should", "should_not") && len(c.Args) > 0 && c.Block() == nil:
		return r.expect(tree.Name("subject"), c.Link)
	case len(c.Rest) == 0:
		return nil
	case c.Is("_", "value", "expect") && c.Called && (strings.HasPrefix(c.Rest[0].Name, "must_") || strings.HasPrefix(c.Rest[0].Name, "wont_")):
		return subject
	case !c.Rest[0].Is("to", "not_to", "to_not"):
		return nil
	case c.Is("expect", "is_expected", "expect_any_instance_of"):
		return r.expect(subject, c.Next())
	case c.Is("allow", "allow_any_instance_of"):
		link := c.Next()
		_, links := fluent.Links(link.Arg(0))
		return allowed(subject, links, link)
	}
	return nil
}

func allowed(subject *tree.Node, links []fluent.Link, to fluent.Link) *tree.Node {
	all := tree.Block()
	if len(links) == 0 || slices.ContainsFunc(links, func(link fluent.Link) bool { return link.Is("and_call_original", "and_wrap_original") }) {
		return all
	}
	for _, arg := range links[0].Args {
		if arg.Is(tree.KindPair) {
			all.Kids = append(all.Kids, stub(subject, arg.Kid(0).Text, to.Span, arg.Kids[1:]))
		} else if arg.Is(tree.KindString) {
			all.Kids = append(all.Kids, stub(subject, arg.Text, to.Span, lower.Append(fluent.Answers(links[1:]), cmp.Or(links[0].Block(), to.Block()))))
		}
	}
	return all
}

// expect lowers `to matcher` and `not_to matcher`.
func (r *reader) expect(subject *tree.Node, to fluent.Link) *tree.Node {
	negated := strings.Contains(to.Name, "not")
	_, links := fluent.Links(to.Arg(0))
	if len(links) == 0 {
		links = []fluent.Link{{}}
	}
	switch first := links[0]; {
	case first.Is("raise_error", "raise_exception") && negated:
		return fluent.Completes(subject)
	case first.Is("raise_error", "raise_exception"):
		return r.raiseError(subject, links, to)
	case first.Is("receive", "have_received") && first.Arg(0).Is(tree.KindString):
		links[0].Span = to.Span
		return received(subject, links, negated)
	case subject.Is(tree.KindFunc):
		subject = tree.Op("output", tree.Call(subject))
	}
	condition := r.matcher(subject, to.Arg(0))
	if negated {
		condition = tree.Not(condition)
	}
	return tree.Assert(condition)
}

func (r *reader) raiseError(action *tree.Node, links []fluent.Link, to fluent.Link) *tree.Node {
	args := slices.DeleteFunc(append(slices.Clone(links[0].Args), fluent.Answers(links[1:min(2, len(links))])...), func(arg *tree.Node) bool { return arg.Is(tree.KindFunc) })
	var errorType *tree.Node
	if len(args) > 0 && !args[0].Is(tree.KindString) && !args[0].Is(tree.KindOp) {
		errorType, args = args[0], args[1:]
	}
	all := tree.Block(tree.Bind(lower.Subject(), tree.Assert(tree.Op("raises", action, errorType, nil)).At(to.Span)))
	if message := tree.Op("message", lower.Subject()); len(args) > 0 && args[0].Is(tree.KindOp) && args[0].Text == "regex" {
		all.Kids = append(all.Kids, tree.Assert(tree.Op("matches", message, args[0])).At(to.Span))
	} else if len(args) > 0 {
		all.Kids = append(all.Kids, tree.Assert(r.matcher(message, args[0])).At(to.Span))
	}
	if inspect := cmp.Or(links[0].Block(), to.Block()); inspect != nil {
		all.Kids = append(all.Kids, tree.Call(inspect, lower.Subject()))
	}
	return all
}

// received lowers an expected message, whose first link names it.
func received(subject *tree.Node, links []fluent.Link, negated bool) *tree.Node {
	method, comparison, count := fluent.Link{Name: links[0].Args[0].Text}, "==", tree.Number("1")
	all := tree.Block()
	for _, link := range links[1:] {
		switch {
		case link.Is("with"):
			method.Args = gathered(link.Args)
		case link.Is("never"):
			negated = true
		case link.Is("twice"):
			count = tree.Number("2")
		case link.Is("exactly", "times", "at_least", "at_most") && link.Arg(0).Is(tree.KindNumber):
			count = link.Args[0]
		case link.Is("and_return", "returns"):
			all.Kids = append(all.Kids, stub(subject, method.Name, links[0].Span, link.Args))
		}
		if strings.HasPrefix(link.Name, "at_least") {
			comparison = ">="
		} else if strings.HasPrefix(link.Name, "at_most") {
			comparison = "<="
		}
	}
	if negated {
		comparison, count = "==", tree.Number("0")
	}
	all.Kids = append(all.Kids, fluent.Verify(subject, method, comparison, count).At(links[0].Span))
	return all
}

// matcher is what a matcher demands of a subject. A plain value asks for equality.
func (r *reader) matcher(subject, n *tree.Node) *tree.Node {
	if n.Is(tree.KindOp) && len(n.Kids) == 2 {
		switch {
		case n.Kid(0).Dotted() == "be", n.Kid(0).Dotted() == "a_value":
			return tree.Op(n.Text, subject, n.Kid(1))
		case n.Text == "&", n.Text == "|":
			return tree.Op(n.Text+n.Text, r.matcher(subject, n.Kid(0)), r.matcher(subject, n.Kid(1)))
		}
	}
	root, links := fluent.Links(n)
	if root != nil || len(links) == 0 {
		return tree.Op("==", subject, n)
	}
	if last := links[len(links)-1]; len(links) > 1 && last.Is("and", "or") {
		operator := map[string]string{"and": "&&", "or": "||"}[last.Name]
		return tree.Op(operator, r.matcher(subject, n.Kid(0).Kid(0)), r.matcher(subject, last.Arg(0)))
	}
	if len(links) == 1 {
		if own := r.shorthands.Match(links[0], r.step, func(n *tree.Node) *tree.Node { return r.matcher(subject, n) }); own != nil {
			return own
		}
	}
	return r.simpleMatcher(subject, links[0], links[1:])
}

func (r *reader) simpleMatcher(subject *tree.Node, link fluent.Link, rest []fluent.Link) *tree.Node {
	link.Args = gathered(link.Args)
	switch {
	case link.Is("be") && len(link.Args) == 0:
		return subject
	case link.Is("be_a", "be_an", "be_an_instance_of"):
		return tree.Op("isType", subject, link.Arg(0))
	case link.Is("be_within") && len(rest) > 0:
		return tree.Op("near", subject, rest[0].Arg(0), link.Arg(0))
	case link.Is("all"):
		return r.matcher(tree.Op("each", subject), link.Arg(0))
	case link.Is("change"):
		return change(subject, link, rest)
	case link.Is("output") && link.Arg(0).Is(tree.KindOp):
		return tree.Op("matches", subject, link.Arg(0))
	case link.Is("output") && len(link.Args) > 0:
		return tree.Op("==", subject, link.Arg(0))
	case link.Is("have_attributes") && link.Arg(0).Is(tree.KindRecord):
		var parts []*tree.Node
		for _, field := range link.Args[0].Kids {
			if part := sent(subject, field.Kids[:1]); isMatcher(field.Kid(1)) {
				parts = append(parts, r.matcher(part, field.Kid(1)))
			} else {
				parts = append(parts, refine(tree.Op("==", part, field.Kid(1))))
			}
		}
		return lower.All(parts...)
	}
	for _, arg := range link.Args {
		openMatchers(arg)
	}
	if known := rspec.Known(subject, link); known != nil {
		return known
	}
	if name, isPredicate := strings.CutPrefix(link.Name, "be_"); isPredicate && !slices.Contains(r.matchers(), link.Name) {
		return sent(subject, append([]*tree.Node{tree.String(strings.TrimPrefix(strings.TrimPrefix(name, "a_"), "an_") + "?")}, link.Args...))
	}
	// A custom matcher is followed if the tests define it.
	return tree.Call(tree.Name(link.Name), slices.Concat(link.Args, fluent.Answers(rest), []*tree.Node{tree.Field(actual, subject)})...)
}

// isMatcher reports whether an expected value is itself a matcher.
func isMatcher(n *tree.Node) bool {
	if n.Is(tree.KindOp) {
		return n.Kid(0).Dotted() == "be" || n.Kid(0).Dotted() == "a_value"
	}
	root, links := fluent.Links(n)
	return root == nil && len(links) > 0 && (strings.HasPrefix(links[0].Name, "be_") || strings.HasPrefix(links[0].Name, "a_value") ||
		links[0].Called && links[0].Is("eq", "include", "match", "start_with", "end_with", "satisfy", "have_attributes"))
}

// openMatchers marks the matchers inside an expected hash or array as wildcards.
func openMatchers(expected *tree.Node) {
	if !expected.Is(tree.KindRecord) && !expected.Is(tree.KindList) && !expected.Is(tree.KindPair) {
		return
	}
	for i, part := range expected.Kids {
		if isMatcher(part) {
			expected.Kids[i] = tree.Op("matches", part)
		} else {
			openMatchers(part)
		}
	}
}

const actual = "·actual"

// customMatcher lowers RSpec::Matchers.define to a function that also takes the subject.
func customMatcher(c *fluent.Call) *tree.Node {
	definition := c.Block()
	for _, statement := range fluent.Body(definition) {
		if _, link := fluent.Invocation(statement); link.Is("match") && link.Block() != nil {
			params := append(slices.Clone(definition.Kid(0).Kids), tree.Field(actual, nil))
			return tree.Func(c.Args[0].Text, params, tree.Return(tree.Call(link.Block(), tree.Name(actual))))
		}
	}
	return nil
}

// change lowers change { value }.by(n) and its other forms.
func change(action *tree.Node, link fluent.Link, rest []fluent.Link) *tree.Node {
	watched := tree.Call(link.Block())
	if link.Block() == nil {
		watched = sent(link.Arg(0), link.Args[min(1, len(link.Args)):])
	}
	var parts []*tree.Node
	for _, detail := range rest {
		comparison := cmp.Or(map[string]string{"by_at_least": ">=", "by_at_most": "<="}[detail.Name], "==")
		parts = append(parts, tree.Op(comparison, tree.Op("change "+detail.Name[:min(2, len(detail.Name))], watched, action), detail.Arg(0)))
	}
	return cmp.Or(lower.All(parts...), tree.Op("!=", tree.Op("change by", watched, action), tree.Number("0")))
}
