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
	// These are set by not, rejects and chai's words.
	negated, rejects, includes, deep, ordered bool
	// borrowed says that expect may not be the framework's.
	borrowed bool
	place    tree.Span
	body     []*tree.Node
}

// expectChain lowers a chain that starts with expect, or returns nil.
func (r *reader) expectChain(c *chain, n *lower.Node) *tree.Node {
	at := slices.IndexFunc(c.links, func(l link) bool { return l.call != nil })
	if at < 0 {
		return nil
	}
	first := c.links[at]
	e := &expectation{place: n.Span, borrowed: r.borrowsExpect}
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
	case "extend":
		return lower.Several(append(r.customMatchers(l), hollowMatchers(l)...)...)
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

// matcherPrefix starts the name of a matcher that test code defines.
const matcherPrefix = "matcher."

// matcherSet holds the matchers that expect.extend is given in one value.
const matcherSet = matcherPrefix + "*"

func (r *reader) customMatchers(extend link) (declared []*tree.Node) {
	given := r.At(extend.call, "arguments/0")
	if !given.Is(tree.KindRecord) {
		return []*tree.Node{tree.Bind(tree.Name(matcherSet), given)}
	}
	operands := tree.Spread(tree.Name("operands"))
	for _, field := range given.Kids {
		if field.Is(tree.KindPair) {
			declared = append(declared, tree.Func(matcherPrefix+field.Kid(0).Text, []*tree.Node{operands}, tree.Return(tree.Call(field.Kid(1), operands))))
		}
	}
	return declared
}

func customMatcher(name string) *tree.Node {
	own := tree.Name(matcherPrefix + name)
	return tree.If(isHelper(own), own, tree.Member(tree.Name(matcherSet), name))
}

func (e *expectation) assert(condition *tree.Node) {
	if condition = negatedIf(e.negated, condition); e.borrowed {
		condition = unlessHollow("expect", condition)
	}
	e.body = append(e.body, tree.Assert(condition).At(e.place))
}

func (e *expectation) follow(name string, args []*tree.Node, called, last bool) {
	switch {
	case name == "not":
		e.negated = !e.negated
	case name == "rejects":
		e.rejects = true
	case name == "deep":
		e.deep = true
	case name == "ordered":
		e.ordered = true
	case name == "withContext" || connectives[name] && !called:
	case !called && (name == "include" || name == "contain" || name == "includes" || name == "contains"):
		e.includes = true
	case !called && (name == "length" || name == "lengthOf"):
		e.subject = tree.Op("len", e.subject)
	case called && throwers[name] && !e.negated && len(args) > 0:
		e.body = append(e.body, expectError(e.subject, args, e.place))
	case called && throwers[name]:
		e.assert(describeError(args).condition(e.subject))
	case called && chaiProperties[name] == "":
		e.match(name, args, last)
	case chaiProperties[name] != "":
		e.assert(chaiProperties.Expand(name, e.subject))
	case last:
		e.pluginProperty(name)
	}
}

func (e *expectation) match(name string, args []*tree.Node, last bool) {
	if e.rejects {
		e.body = append(e.body, tree.Bind(thrown, tree.Assert(tree.Op("raises", e.subject)).At(e.place)))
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
		condition := matcher(name, e.subject, args)
		if !e.negated && !e.deep {
			condition = withIdentity(name, condition)
		}
		e.assert(condition)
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
	if e.ordered && name == "members" {
		return tree.Op("==", subject, items)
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
		return tree.Op("&&", tree.Op("raises", subject), inlineSnapshot(tree.Op("message", tree.Op("error", subject)), expected))
	case "toBeCloseTo":
		if len(args) < 2 {
			args = []*tree.Node{expected, tree.Number("2")}
		}
	case "toHaveAttribute", "toHaveCSS", "toHaveJSProperty":
		if len(args) < 2 {
			name = "toHaveAnyAttribute"
		}
	case "toMatch", "toContainText":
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
		return unlessHollow(name, tree.Op("matcher", customMatcher(name), tree.Op(name, operands...)))
	case condition.Kind != tree.KindOp:
		if isMethodCall(condition, "match") && len(condition.Kids) == 2 {
			return tree.Op("matches", condition.Kid(0).Kid(0), condition.Kid(1))
		}
	case condition.Text == "shows" && isPattern(condition.Kid(1)):
		condition.Text = "matches"
	case condition.Text == "shows":
		condition.Text = "=="
	case condition.Text == "==" || condition.Text == "strict" || condition.Text == "deep" || condition.Text == "loose":
		return equals(condition.Text, condition.Kid(0), condition.Kid(1))
	case condition.Text == "!=":
		return operate("!==", condition.Kid(0), condition.Kid(1))
	case condition.Text == ">" || condition.Text == ">=":
		return operate(condition.Text, condition.Kid(0), condition.Kid(1))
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
	case expected.Is(tree.KindBool) && subject.Is(tree.KindMember) && elementStates[subject.Text]:
		return negatedIf(expected.Text == "false", subject)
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
