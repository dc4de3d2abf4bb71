package javascript

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// expectation is the state of a chain such as expect(x).to.not.have.length(1).
type expectation struct {
	subject *tree.Node
	// negated, rejects and includes are set by not, rejects and chai's include.
	negated, rejects, includes bool
	place                      tree.Span
	body                       []*tree.Node
}

// expectChain lowers a chain that starts with expect, or returns nil.
func (r *reader) expectChain(c *chain, n *lower.Node) *tree.Node {
	at := slices.IndexFunc(c.links, func(l link) bool { return l.call != nil })
	if at < 0 {
		return nil
	}
	first := c.links[at]
	e := &expectation{place: n.Span}
	switch first.name {
	case "should":
		e.subject = r.Lower(first.call)
	case "", "soft", "element":
		e.subject = r.At(first.call, "arguments/0")
	case "poll":
		e.subject = tree.Call(r.At(first.call, "arguments/0"))
	default:
		return r.expectMember(first, c.has("not"))
	}
	if e.subject == nil {
		e.subject = tree.Nil()
	}
	rest := c.links[at+1:]
	for i, l := range rest {
		e.follow(l.name, r.List(l.args()), l.call != nil, i == len(rest)-1)
	}
	switch len(e.body) {
	case 0:
		return e.subject
	case 1:
		return e.body[0]
	}
	return tree.Block(e.body...)
}

// expectMember lowers expect.any(String), expect.fail() and the like.
func (r *reader) expectMember(l link, negated bool) *tree.Node {
	switch l.name {
	case "fail", "unreachable":
		return tree.Fail()
	case "assertions", "hasAssertions":
		return tree.Nil()
	}
	if matcher := asymmetric.Expand(l.name, r.List(l.args())...); matcher != nil && negated {
		return tree.Op("any", tree.Not(matcher))
	} else if matcher != nil {
		return matcher
	}
	return nil
}

func (e *expectation) assert(condition *tree.Node) {
	e.body = append(e.body, tree.Assert(negatedIf(e.negated, condition)).At(e.place))
}

func (e *expectation) follow(name string, args []*tree.Node, called, last bool) {
	switch {
	case name == "not":
		e.negated = !e.negated
	case name == "rejects":
		e.rejects = true
	case name == "withContext" || connectives[name] && !called:
	case !called && (name == "include" || name == "contain" || name == "includes" || name == "contains"):
		e.includes = true
	case !called && (name == "length" || name == "lengthOf"):
		e.subject = tree.Op("len", e.subject)
	case called && throwers[name]:
		e.assert(raises(e.subject, args))
	case called:
		e.match(name, args, last)
	case chaiProperties[name] != "":
		e.assert(chaiProperties.Expand(name, e.subject))
	}
}

func (e *expectation) match(name string, args []*tree.Node, last bool) {
	if e.rejects {
		thrown := tree.Name("thrown error")
		e.body = append(e.body, tree.Bind(thrown, tree.Assert(raises(e.subject, nil)).At(e.place)))
		e.subject, e.rejects = thrown, false
	}
	switch name {
	case "property", "ownProperty", "haveOwnProperty", "toHaveProperty":
		owner := e.subject
		e.subject = propertyAt(owner, argument(args, 0))
		if len(args) > 1 {
			e.assert(equals("==", e.subject, args[1]))
		} else if last {
			e.assert(tree.Op("!=", e.subject, tree.Nil()))
		}
	case "members", "keys", "key":
		e.assert(e.collection(name, args))
	default:
		e.assert(matcher(name, e.subject, args))
	}
}

func (e *expectation) collection(name string, args []*tree.Node) *tree.Node {
	subject, items := e.subject, argument(args, 0)
	if name != "members" {
		subject = tree.Op("keys", subject)
		if !items.Is(tree.KindList) {
			items = tree.List(args...)
		}
	}
	if e.includes {
		return tree.Op("subset", subject, items)
	}
	return tree.Op("unordered", subject, items)
}

func argument(args []*tree.Node, i int) *tree.Node {
	if i < len(args) {
		return args[i]
	}
	return nil
}

func propertyAt(owner, key *tree.Node) *tree.Node {
	switch {
	case key.Is(tree.KindList):
		for _, part := range key.Kids {
			owner = tree.Index(owner, part)
		}
	case key.Is(tree.KindString):
		for part := range strings.SplitSeq(key.Text, ".") {
			owner = property(owner, part)
		}
	default:
		owner = tree.Index(owner, key)
	}
	return owner
}

func property(owner *tree.Node, name string) *tree.Node {
	if known := properties.Expand(name, owner); known != nil {
		return known
	}
	return tree.Member(owner, name)
}

// matcher is the condition that a matcher of jest, chai or Playwright puts on a subject.
func matcher(name string, subject *tree.Node, args []*tree.Node) *tree.Node {
	expected := argument(args, 0)
	switch name {
	case "a", "an", "toBeTypeOf":
		return hasType(subject, expected)
	case "toMatchInlineSnapshot":
		return inlineSnapshot(subject, argument(args, max(0, len(args)-1)))
	case "toThrowErrorMatchingInlineSnapshot":
		return tree.Op("&&", raises(subject, nil), inlineSnapshot(tree.Op("message", tree.Op("error", subject)), expected))
	case "toBeCloseTo":
		if len(args) < 2 {
			args = []*tree.Node{expected, tree.Number("2")}
		}
	case "toHaveAttribute", "toHaveCSS", "toHaveJSProperty":
		if len(args) < 2 {
			name = "toHaveAnyAttribute"
		}
	case "toMatch", "toHaveTextContent", "toContainText":
		if isPattern(expected) || name == "toMatch" && !expected.Is(tree.KindString) {
			name += "Pattern"
		}
	case "include", "includes", "contain", "contains":
		if expected.Is(tree.KindRecord) {
			name = "toMatchObject"
		}
	}
	return refine(matchers, name, append([]*tree.Node{subject}, args...))
}

func isPattern(n *tree.Node) bool { return n.Is(tree.KindOp) && n.Text == "regex" }

// refine expands an assertion, and reads the idioms that its operands make of it.
func refine(words tree.Words, name string, operands []*tree.Node) *tree.Node {
	condition := words.Expand(name, operands...)
	switch {
	case condition == nil:
		return tree.Op(name, operands...)
	case condition.Kind != tree.KindOp:
		if isMethodCall(condition, "match") && len(condition.Kids) == 2 {
			return tree.Op("matches", condition.Kid(0).Kid(0), condition.Kid(1))
		}
	case condition.Text == "shows":
		condition.Text = map[bool]string{false: "==", true: "matches"}[isPattern(condition.Kid(1))]
	case condition.Text == "==" || condition.Text == "strict" || condition.Text == "loose":
		return equals(condition.Text, condition.Kid(0), condition.Kid(1))
	case condition.Text == "!=" || condition.Text == ">" || condition.Text == ">=":
		return operate(map[string]string{"!=": "!==", ">": ">", ">=": ">="}[condition.Text], condition.Kid(0), condition.Kid(1))
	}
	return condition
}

// equals looks at what is expected, which may be a matcher itself.
func equals(equality string, subject, expected *tree.Node) *tree.Node {
	switch {
	case expected.Is(tree.KindOp) && len(expected.Kids) == 1 && slices.Contains([]string{"subset", "contains", "matches"}, expected.Text):
		return tree.Op(expected.Text, subject, expected.Kid(0))
	case subject.Is(tree.KindOp) && subject.Text == "typeof", isMethodCall(subject, "indexOf"):
		return operate("===", subject, expected)
	}
	return tree.Op(equality, subject, expected)
}

// inlineSnapshot is met by anything while it is empty, as the runner fills it in.
func inlineSnapshot(subject, text *tree.Node) *tree.Node {
	if !text.Is(tree.KindString) {
		return tree.Op("==", subject, tree.Op("any"))
	}
	return tree.Op("==", subject, tree.Op("printed", tree.String(strings.Join(strings.Fields(text.Text), " "))))
}

// raises reads the ways to describe an expected error: a class, a text, a
// pattern, an instance, a record of fields, or a function that judges it.
func raises(action *tree.Node, descriptions []*tree.Node) *tree.Node {
	var class, message *tree.Node
	var further []*tree.Node
	thrown := tree.Op("error", action)
	for _, d := range descriptions {
		switch {
		case d.Is(tree.KindFunc):
			further = append(further, tree.Call(d, thrown))
		case d.Is(tree.KindCall) && strings.HasSuffix(d.Kid(0).Text, "Error"):
			class, message = d.Kid(0), d.Kid(1)
		case d.Is(tree.KindOp) && d.Text == "subset" && d.Kid(0).Is(tree.KindRecord):
			class, message, further = errorFields(d.Kid(0), thrown)
		case d.Is(tree.KindRecord):
			class, message, further = errorFields(d, thrown)
		case class == nil && message == nil && !d.Is(tree.KindString) && !d.Is(tree.KindOp):
			class = d
		case message == nil:
			message = d
		}
	}
	condition := tree.Op("raises", action, class, message)
	for _, more := range further {
		condition = tree.Op("&&", condition, more)
	}
	return condition
}

func errorFields(record, thrown *tree.Node) (class, message *tree.Node, further []*tree.Node) {
	for _, field := range record.Kids {
		if !field.Is(tree.KindPair) {
			continue
		}
		switch key, value := field.Kid(0).Text, field.Kid(1); {
		case key == "message":
			message = value
		case key == "instanceOf":
			class = value
		case key == "name" && value.Is(tree.KindString):
			class = tree.Name(value.Text)
		default:
			further = append(further, equals("==", tree.Member(thrown, key), value))
		}
	}
	return class, message, further
}

// typeChain lowers the assertions of expect-type, vitest and tsd.
func (r *reader) typeChain(c *chain, n *lower.Node) *tree.Node {
	first, last := c.links[0], c.last()
	if last.call == nil || first.call == nil {
		return nil
	}
	operand := func(l link) *tree.Node {
		if given := l.call.Get("type_arguments/0"); given != nil {
			return typeValue(given)
		}
		return tree.Op("type", r.At(l.call, "arguments/0"))
	}
	subject, name := operand(first), last.name
	if len(c.links) == 1 {
		subject = tree.Op("type", r.At(n, "arguments/0"))
	}
	for _, l := range c.links[min(1, len(c.links)-1) : len(c.links)-1] {
		if l.name != "not" {
			subject = tree.Member(subject, l.name+l.call.Get("arguments").Text())
		}
	}
	if name == "" {
		return subject
	}
	if kind, isKind := strings.CutPrefix(name, "toBe"); isKind && len(last.args()) == 0 {
		return tree.Assert(negatedIf(c.has("not"), tree.Op("==", subject, tree.Op("type", tree.String(strings.ToLower(kind))))))
	}
	return tree.Assert(negatedIf(c.has("not"), refine(typeMatchers, name, []*tree.Node{subject, operand(last)})))
}
