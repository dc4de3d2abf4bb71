package fluent

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// Style is where one assertion library departs from the shared vocabulary.
type Style struct {
	// Words are its own meanings, by gist. Make them with Gists.
	Words tree.Words
	// Reasons says that arguments past a matcher's own explain it. Otherwise
	// contains(x, y) asks for both.
	Reasons bool
	// Refine, if set, adjusts each condition.
	Refine func(*tree.Node) *tree.Node
}

// Gists indexes a library's own matchers for Style.Words.
func Gists(words tree.Words) tree.Words { return byGist(words.Spread())() }

// Condition is what a matcher demands of a subject.
func (s Style) Condition(subject *tree.Node, matcher Link) *tree.Node {
	return cmp.Or(s.Known(subject, matcher), tree.Op(matcher.Name, slices.Concat([]*tree.Node{subject}, matcher.Args, matcher.Types)...))
}

// Known is Condition, but nil for a matcher of no known meaning.
func (s Style) Known(subject *tree.Node, matcher Link) *tree.Node {
	key, negated := gist(matcher.Name)
	args := lower.Positional(matcher.Args)
	if len(args) == 0 {
		args = matcher.Types
	}
	if negated && (key == "contain" || key == "include") && len(args) > 1 && !s.Reasons {
		var absent []*tree.Node
		for _, arg := range args {
			absent = append(absent, tree.Not(tree.Op("contains", subject, arg)))
		}
		return lower.All(absent...)
	}
	condition := s.meaning(key, subject, args)
	if condition == nil {
		return nil
	}
	if s.Refine != nil {
		condition = s.Refine(condition)
	}
	if negated {
		return tree.Not(condition)
	}
	return condition
}

func (s Style) meaning(key string, subject *tree.Node, args []*tree.Node) *tree.Node {
	operands := append([]*tree.Node{subject}, args...)
	if len(args) > 0 && args[0].Is(tree.KindFunc) {
		return predicateGists().Expand(key, operands...)
	}
	words := s.Words
	if _, own := words[key]; !own {
		words = matcherGists()
	}
	switch meaning := words[key]; {
	case meaning == "contains(a, b)" && len(args) > 1 && !s.Reasons:
		var parts []*tree.Node
		for _, arg := range args {
			parts = append(parts, tree.Op("contains", subject, arg))
		}
		return lower.All(parts...)
	case meaning == "a == b" && len(args) == 0:
		return tree.Op("!=", subject, tree.Nil())
	case meaning == "a == b" && len(args) > 1 && IsTolerance(args[1]):
		return tree.Op("near", subject, args[0], args[1])
	case meaning == "contains(rest, a)" && len(args) == 1:
		return tree.Op("contains", args[0], subject)
	case strings.Contains(meaning, "rest") && len(args) == 1 && args[0].Is(tree.KindList):
		operands = append(operands[:1], args[0].Kids...)
	}
	return words.Expand(key, operands...)
}

// IsTolerance tells a margin of error from a message, where either may follow
// the two values of an equality.
func IsTolerance(n *tree.Node) bool {
	switch {
	case n.Is(tree.KindNumber):
		return true
	case n.Is(tree.KindOp):
		return n.Text == "*" || n.Text == "/" || n.Text == "-"
	case n.Is(tree.KindName), n.Is(tree.KindMember):
		name := strings.ToLower(n.Text)
		// A constant that turns out to be a text is a message, which the evaluator sees.
		return n.Is(tree.KindName) && n.Text == strings.ToUpper(n.Text) && len(name) > 1 || slices.ContainsFunc(strings.Fields("delta eps tol prec margin accura slack offset within max_val maxval thresh"), func(word string) bool {
			return strings.Contains(name, word)
		})
	}
	return false
}

// Expect lowers the links that follow assertThat(subject) and its like. Its
// value is the subject that the last link leaves.
func (s Style) Expect(subject *tree.Node, links []Link) *tree.Node {
	e := expectation{Style: s, rest: links}
	if len(links) > 0 {
		e.span = links[len(links)-1].Span
	}
	e.turnTo(subject)
	for len(e.rest) > 0 {
		link := e.rest[0]
		e.rest = e.rest[1:]
		e.follow(link)
	}
	return tree.Block(append(e.body, lower.Subject())...)
}

type expectation struct {
	Style
	span    tree.Span
	rest    []Link
	body    []*tree.Node
	negated bool
}

// remarks say nothing of the subject. So does equals, which asserts nothing.
var remarks = strings.Fields("as describedAs withFailMessage overridingErrorMessage named withRepresentation because equals Equals toString")

func (e *expectation) follow(link Link) {
	subject := lower.Subject()
	key, negated := gist(link.Name)
	view := views.Expand(strings.ToLower(link.Name)+"/"+strconv.Itoa(len(link.Args)), subject, link.Arg(0))
	switch {
	case slices.Contains(remarks, link.Name):
	case key == "" && negated && len(link.Args) == 0:
		e.negated = !e.negated
	case view != nil:
		e.turnTo(view)
	case slices.Contains([]string{"throw", "throwexactly", "throwexception", "throwanyexception", "raise", "raiseerror", "raiseexception", "failure"}, key):
		e.throws(link, negated != e.negated)
	case key == "within" && len(e.rest) > 0:
		e.assert(tree.Op("near", subject, e.rest[0].Arg(0), link.Arg(0)))
		e.rest = e.rest[1:]
	case strings.HasPrefix(key, "ignoring"), strings.HasPrefix(key, "comparingonly"), strings.HasPrefix(key, "usingcomparator"), key == "filteredon":
		e.turnTo(tree.Op("options", append([]*tree.Node{subject}, link.Args...)...))
	case link.Block() != nil && slices.Contains([]string{"satisfie", "all", "given", "satisfyallcondition", "instancesatisfying"}, key):
		e.body = append(e.body, tree.Call(link.Block(), subject))
	case link.Block() != nil && (key == "allsatisfy" || key == "each"):
		e.body = append(e.body, Each(subject, link.Block()))
	case link.Is("extracting", "prop") && len(link.Args) > 0:
		e.turnTo(extracted(subject, link.Args, e.rest))
	case link.Is("returns") && len(link.Args) == 2:
		e.assert(tree.Op("==", Property(subject, link.Args[1]), link.Args[0]))
	case link.Is("hasFieldOrPropertyWithValue") && len(link.Args) == 2:
		e.assert(tree.Op("==", Property(subject, link.Args[0]), link.Args[1]))
	case link.Is("hasFieldOrProperty") && len(link.Args) == 1:
		e.assert(tree.Op("isType", Property(subject, link.Args[0]), tree.Op("any")))
	case e.Known(subject, link) != nil, soundsLikeMatcher(link.Name), len(e.rest) == 0 && link.Called:
		e.assert(e.Condition(subject, link))
		if key == "containsingle" || key == "singleitem" {
			e.turnTo(tree.Index(subject, tree.Number("0")))
		}
	default:
		e.turnTo(link.After(subject))
	}
}

func (e *expectation) turnTo(subject *tree.Node) {
	e.body = append(e.body, tree.Bind(lower.Subject(), subject))
}

func (e *expectation) assert(condition *tree.Node) {
	if e.negated {
		condition, e.negated = tree.Not(condition), false
	}
	e.body = append(e.body, tree.Assert(condition).At(e.span))
}

// throws makes the error the subject of the links that follow.
func (e *expectation) throws(link Link, negated bool) {
	if e.negated = false; negated {
		e.body = append(e.body, Completes(lower.Subject()).At(e.span))
		return
	}
	errorType, message := link.Type(), link.Arg(1)
	if len(link.Types) > 0 {
		message = nil
	}
	if len(e.rest) > 0 && errorType == nil {
		if key, _ := gist(e.rest[0].Name); matcherGists()[key] == "isType(a, b)" {
			errorType, e.rest = e.rest[0].Type(), e.rest[1:]
		}
	}
	e.turnTo(tree.Assert(tree.Op("raises", lower.Subject(), errorType, message)).At(e.span))
}

// Completes asserts that a function does not throw.
func Completes(function *tree.Node) *tree.Node {
	return tree.Assert(tree.Not(tree.Op("raises", function, tree.Op("any"), nil)))
}
