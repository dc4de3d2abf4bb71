package kotlin

import (
	"regexp"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/jvm"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

var operators = tree.Words{"===": "strict(a, b)", "!==": "!strict(a, b)", "!!": "a", "?:": "either(a, b)"}

func (r *reader) expressions() lower.Rules {
	return lower.Rules{
		"identifier":              lower.Own(identifier),
		"user_type nullable_type": lower.Own(func(n *lower.Node) *tree.Node { return tree.Name(lower.Simple(n.Text())) }),
		"character_literal":       lower.Own(func(n *lower.Node) *tree.Node { return tree.String(lower.Unescape(strings.Trim(n.Text(), "'"))) }),

		"string_literal multiline_string_literal": lower.Own(r.text),

		"binary_expression":     lower.Own(r.binary),
		"unary_expression":      lower.Own(r.unary),
		"infix_expression":      lower.Own(r.infix),
		"is_expression":         lower.Own(func(n *lower.Node) *tree.Node { return test(n, r.At(n, "left"), r.At(n, "right")) }),
		"in_expression":         lower.Own(func(n *lower.Node) *tree.Node { return test(n, r.At(n, "left"), r.At(n, "right")) }),
		"range_expression":      lower.Own(func(n *lower.Node) *tree.Node { return lower.Range(r.At(n, "0"), r.At(n, "1"), n.Has("..")) }),
		"navigation_expression": lower.Own(r.navigation),
		"index_expression":      lower.Own(r.index),
		"call_expression":       lower.Own(r.call),
		"value_argument":        lower.Own(r.argument),
		"lambda_literal":        lower.Own(r.lambda),
		"anonymous_function":    lower.Own(func(n *lower.Node) *tree.Node { return r.function(n, "") }),
		"object_literal":        lower.Own(r.object),
	}
}

// nameOf is an identifier without its backticks, or the type arguments that the mask joined to it.
func nameOf(n *lower.Node) string {
	if strings.HasPrefix(n.Text(), "`") {
		return strings.Trim(n.Text(), "`")
	}
	name, _, _ := strings.Cut(n.Text(), "<")
	return name
}

func identifier(n *lower.Node) *tree.Node {
	switch n.Text() {
	case "true", "false":
		return tree.Bool(n.Text() == "true")
	case "null":
		return tree.Nil()
	case "break":
		return tree.Break()
	case "continue":
		return tree.Continue()
	}
	return tree.Name(nameOf(n))
}

var leadingName = regexp.MustCompile(`^[\pL_][\pL\d_]*`)

func (r *reader) text(n *lower.Node) *tree.Node {
	var parts []*tree.Node
	for i, kid := range n.Kids() {
		// The grammar cuts $name into a dollar and plain text.
		name := leadingName.FindString(kid.Text())
		switch {
		case kid.Is("interpolation"):
			parts = append(parts, r.At(kid, "0"))
		case kid.Is("escape_sequence"):
			parts = append(parts, tree.String(lower.Unescape(kid.Text())))
		case i > 0 && name != "" && n.Kid(i-1).Text() == "$":
			parts = append(parts[:len(parts)-1], tree.Name(name), tree.String(kid.Text()[len(name):]))
		default:
			parts = append(parts, tree.String(kid.Text()))
		}
	}
	return lower.Join(parts...)
}

func (r *reader) binary(n *lower.Node) *tree.Node {
	left, right := r.At(n, "left"), r.At(n, "right")
	switch sign := lower.Sign(n); {
	case sign == "-" && right.Is(tree.KindFunc):
		return tree.Call(tree.Name("context"), left, right)
	case sign == "?:" && (right.Is(tree.KindReturn) || right.Is(tree.KindThrow) || right.Is(tree.KindFail) || right.Kid(0).Dotted() == "fail" || right.Kid(0).Dotted() == "error"):
		missing := tree.If(tree.Op("==", lower.Subject(), tree.Nil()), right, nil).At(n.Span)
		return tree.Block(tree.Bind(lower.Subject(), left), missing, lower.Subject())
	case operators[sign] != "":
		return operators.Expand(sign, left, right)
	default:
		return tree.Op(sign, left, right)
	}
}

func (r *reader) unary(n *lower.Node) *tree.Node { return lower.Operator(operators)(r.Walker, n) }

func (r *reader) infix(n *lower.Node) *tree.Node {
	left, name, right := r.At(n, "0"), nameOf(n.Kid(1)), r.At(n, "2")
	if name == "until" {
		return lower.Range(left, right, false)
	}
	return tree.Call(tree.Member(left, name), right)
}

// test lowers is, in and their negations.
func test(n *lower.Node, subject, operand *tree.Node) *tree.Node {
	condition := tree.Op("isType", subject, operand)
	if n.Is("in_expression", "range_test") {
		condition = tree.Op("contains", operand, subject)
	}
	if strings.HasPrefix(lower.Sign(n), "!") {
		return tree.Not(condition)
	}
	return condition
}

// suffixed applies a call, a member or an index to the first child of n. The
// grammar binds a prefix tighter than those, and reads !a.b as (!a).b.
func (r *reader) suffixed(n *lower.Node, apply func(*tree.Node) *tree.Node) *tree.Node {
	operand, first := r.At(n, "0"), n.Kid(0)
	for first.Is("call_expression", "navigation_expression", "index_expression") || first.Is("unary_expression") && first.Has("!!") {
		first = first.Kid(0)
	}
	if first.Is("unary_expression") && operand.Is(tree.KindOp) && len(operand.Kids) == 1 {
		return tree.Op(operand.Text, apply(operand.Kid(0)).At(n.Span))
	}
	return apply(operand)
}

func (r *reader) navigation(n *lower.Node) *tree.Node {
	name := nameOf(n.Kid(-1))
	return r.suffixed(n, func(owner *tree.Node) *tree.Node {
		switch {
		case n.Has("::") && name == "class":
			return owner
		case n.Has("::"):
			return jvm.Reference(tree.Member(owner, name), false)
		case n.Kid(0).Is("this_expression") && !inExtension(n):
			return tree.Name(name)
		}
		return tree.Member(owner, name)
	})
}

func inExtension(n *lower.Node) bool {
	for n != nil && !n.Is("function_declaration") {
		n = n.Parent()
	}
	return n.Has(".")
}

func (r *reader) index(n *lower.Node) *tree.Node {
	return r.suffixed(n, func(owner *tree.Node) *tree.Node { return tree.Index(owner, r.At(n, "1")) })
}

func (r *reader) call(n *lower.Node) *tree.Node {
	args := append(r.Under(n, "value_arguments"), r.List(n.All("annotated_lambda"))...)
	return r.suffixed(n, func(callee *tree.Node) *tree.Node {
		switch {
		case callee.Is(tree.KindString), n.Kid(0).Is("string_literal"):
			return tree.Call(tree.Name("test"), append([]*tree.Node{callee}, args...)...)
		case callee.Is(tree.KindMember) && (callee.Text == "trimIndent" || callee.Text == "trimMargin") && callee.Kid(0).Is(tree.KindString):
			return tree.String(trimmed(callee.Kid(0).Text, callee.Text == "trimMargin"))
		case callee.Is(tree.KindCall) && n.Get("value_arguments") == nil:
			// A trailing lambda is the last argument, and stays before any type arguments.
			_, links := fluent.Links(callee)
			if len(links) > 0 {
				link := links[len(links)-1]
				link.Args, link.Span = append(link.Args[:len(link.Args):len(link.Args)], args...), n.Span
				return link.After(callee.Kid(0).Kid(0))
			}
		}
		if types := r.typeArguments(n); len(types) > 0 {
			args = append(args, fluent.Types(types...))
		}
		return tree.Call(callee, args...)
	})
}

func trimmed(text string, margin bool) string {
	text = lower.Dedent(text)
	if margin {
		text = strings.TrimPrefix(strings.ReplaceAll(text, "\n|", "\n"), "|")
	}
	return text
}

func (r *reader) typeArguments(call *lower.Node) []*tree.Node {
	name, written := call.Kid(0), call.Get("type_arguments").Text()
	if name.Is("navigation_expression") {
		name = name.Kid(-1)
	}
	if at := strings.IndexByte(name.Text(), '<'); name.Is("identifier") && at >= 0 {
		written = name.Text()[at:]
	}
	if written == "" {
		return nil
	}
	return []*tree.Node{tree.Name(lower.Simple(strings.TrimSuffix(written[1:], ">")))}
}

func (r *reader) argument(n *lower.Node) *tree.Node {
	if n.Has("=") {
		return tree.Field(nameOf(n.Kid(0)), r.At(n, "-1"))
	}
	return r.At(n, "-1")
}

func (r *reader) lambda(n *lower.Node) *tree.Node {
	params := r.Under(n, "lambda_parameters")
	if len(params) == 0 && strings.Contains(n.Text(), "it") {
		// A lambda that is given no argument still sees the it around it.
		params = []*tree.Node{tree.Field("it", tree.Name("it"))}
	}
	return tree.Func("", params, r.List(n.Except("lambda_parameters"))...)
}

func (r *reader) object(n *lower.Node) *tree.Node {
	record := tree.Record("object " + lower.Simple(n.Get("delegation_specifiers").Text()))
	for _, member := range n.Get("class_body").All("function_declaration") {
		record.Kids = append(record.Kids, tree.Field(nameOf(member.Get("name")), r.function(member, "")))
	}
	return record
}
