package javascript

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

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

// typeAssertion reads `type A = Expect<Equal<X, Y>>` and lists of such.
func typeAssertion(n *lower.Node) *tree.Node {
	var assertions []*tree.Node
	n.Walk(func(part *lower.Node) bool {
		name, inner := part.Get("name").Text(), part.Get("type_arguments/0")
		if !part.Is("generic_type") || !strings.HasPrefix(name, "Expect") && !strings.HasPrefix(name, "Assert") {
			return true
		}
		condition := tree.Op(name, typeValue(inner))
		if sides := inner.Get("type_arguments").Kids(); len(sides) == 2 && strings.Contains(inner.Get("name").Text(), "Equal") {
			condition = negatedIf(strings.Contains(inner.Get("name").Text(), "Not"), tree.Op("==", typeValue(sides[0]), typeValue(sides[1])))
		}
		assertions = append(assertions, tree.Assert(condition).At(part.Span))
		return false
	})
	return lower.Several(assertions...)
}

var typeTestSigns = regexp.MustCompile(`test-d[./]|type-?tests?[./]|types?\.(test|spec)\.|expectType|assertType|Expect<`)

// expectsTypeError reports whether a type test says that a statement must not compile.
// In any other test the directive only lets a wrong call through.
func (r *reader) expectsTypeError(statement *lower.Node) bool {
	if !r.testsTypes {
		return false
	}
	above := bytes.TrimSpace(r.content[:min(int(statement.Start), len(r.content))])
	return bytes.Contains(above[bytes.LastIndexByte(above, '\n')+1:], []byte(typeErrorDirective))
}

const typeErrorDirective = "@ts-expect-error"

// illTyped asserts that the compiler refuses a value, and has that value.
func illTyped(value *tree.Node, n *lower.Node) *tree.Node {
	refused := tree.Name("refused value")
	subject := refused
	if declared := n.Get("type"); declared != nil || value.Is(tree.KindAssign) {
		subject = tree.List(typeValue(cmp.Or(declared, n.Get("0/left"))), refused)
	}
	return tree.Block(tree.Bind(refused, value), tree.Assert(tree.Op("illTyped", subject)).At(n.Span), refused)
}

var typeLayout = strings.NewReplacer("'", `"`, ";", ",")
var typeTrailers = strings.NewReplacer(",}", "}", ",]", "]", ",)", ")", ",>", ">", "<|", "<", ":|", ":")

// typeValue makes a type comparable, whatever its layout.
func typeValue(n *lower.Node) *tree.Node {
	text := strings.TrimPrefix(typeTrailers.Replace(typeLayout.Replace(strings.Join(strings.Fields(n.Text()), ""))), "|")
	if text == "any" || text == "unknown" {
		return tree.Op("any")
	}
	return tree.Op("type", tree.String(text))
}
