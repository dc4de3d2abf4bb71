package rust

import (
	"errors"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
)

const maxMacroDepth = 24

var errMacroSize = errors.New("its macros expand to more than can be followed; simplify them, or list the file under `ignore:`")

// assertions are the macros of the standard library and of the usual crates.
var assertions = tree.Words{
	"assert ensure": "a", "assert_ne": "a != b", "assert_eq assert_str_eq assert_json_eq": "a == b",
	"assert_lt": "a < b", "assert_le": "a <= b", "assert_gt": "a > b", "assert_ge": "a >= b",
	"assert_ok": "a[Err] == nil", "assert_err": "a[Err] != nil", "assert_some": "a != nil", "assert_none": "a == nil",
	"assert_approx_eq assert_relative_eq assert_abs_diff_eq assert_ulps_eq assert_float_absolute_eq": "near(a, b, c)",
}.Spread()

// fragment parses tokens inside a function, between a prefix and a suffix. It
// returns the function's body, or nil if they are not valid there.
func (r *reader) fragment(prefix, code, suffix string, at tree.Span) *lower.Node {
	if r.budget -= len(code); r.budget < 0 {
		r.err = errMacroSize
		return nil
	}
	source, err := lower.Fragment(syntax.Rust, "fn f(){"+prefix, code, "\n"+suffix+"}", at)
	if err != nil || len(source.Flaws) > 0 {
		return nil
	}
	return source.Root.Get("0/body")
}

// expressionList lowers tokens that are expressions with commas between them.
func (r *reader) expressionList(tokens []token) []*tree.Node {
	if body := r.fragment("f(", spell(tokens), ")", spanOf(tokens)); body != nil {
		return r.Under(body, "0/arguments")
	}
	return loose(tokens)
}

func (r *reader) expression(tokens []token) *tree.Node { return lower.Last(r.expressionList(tokens)) }

// loose keeps the words and literals of input that is not Rust, such as that of json!.
func loose(tokens []token) []*tree.Node {
	var parts []*tree.Node
	for _, t := range tokens {
		switch first := t.text[0]; {
		case t.isGroup():
			parts = append(parts, tree.List(loose(t.inner)...))
		case first >= '0' && first <= '9':
			parts = append(parts, tree.Number(t.text))
		case first != ',' && first != ';' && first != ':':
			parts = append(parts, tree.String(strings.Trim(t.text, `"`)))
		}
	}
	return parts
}

func (r *reader) macro(n *lower.Node) *tree.Node {
	input := n.Get("token_tree")
	if input == nil {
		return nil
	}
	name, tokens := lower.Simple(n.Get("macro").Text()), lastOf(tokenize(input.Text(), input.Span)).inner
	if r.depth++; r.depth > maxMacroDepth {
		r.depth--
		return tree.Op(name, loose(tokens)...)
	}
	defer func() { r.depth-- }()
	if text, matched := expand(r.rulesFor(name), tokens, r.budget); matched {
		if expanded := r.expansion(text, n); expanded != nil {
			return expanded
		}
	}
	if isItem(n) {
		return r.itemMacro(name, tokens, n.Span)
	}
	return r.knownMacro(strings.TrimPrefix(strings.TrimPrefix(name, "debug_"), "prop_"), tokens)
}

// isItem reports whether a macro stands among declarations.
func isItem(n *lower.Node) bool {
	if n.Parent().Is("expression_statement") {
		n = n.Parent()
	}
	return n.Parent().Is("source_file", "declaration_list")
}

// expansion lowers the text that a macro made. All of it stands where the macro does.
func (r *reader) expansion(text string, n *lower.Node) *tree.Node {
	var lowered *tree.Node
	if isItem(n) {
		if source, err := lower.Parse(syntax.Rust, []byte(text)); err == nil && len(source.Flaws) == 0 && r.budget > 0 {
			r.budget -= len(text)
			lowered = lower.Several(r.items(source.Root)...)
		}
	} else if body := r.fragment("", text, "", n.Span); body != nil {
		lowered = tree.Block(r.items(body)...)
	}
	return placeAt(lowered, n.Span)
}

func placeAt(lowered *tree.Node, at tree.Span) *tree.Node {
	placed := map[*tree.Node]bool{}
	lowered.Walk(func(part *tree.Node) bool {
		first := !placed[part]
		part.Span, placed[part] = at, true
		return first
	})
	return lowered
}

// itemMacro reads the tests that are written inside a macro such as proptest!.
// A macro from elsewhere that may make tests stands for one, which checks its input.
func (r *reader) itemMacro(name string, tokens []token, at tree.Span) *tree.Node {
	if text := spell(tokens); testAttribute.MatchString(text) {
		if source, err := lower.Fragment(syntax.Rust, "", text, "", spanOf(tokens)); err == nil {
			return lower.Several(r.items(source.Root)...)
		}
	}
	if len(tokens) == 0 || !slices.ContainsFunc([]string{"test", "case", "check", "assert", "spec"}, func(word string) bool { return strings.Contains(name, word) }) {
		return nil
	}
	if title := tokens[0]; len(tokens) > 2 && tokens[1].text == "," {
		// A closure among the arguments is the test's body.
		args := r.expressionList(tokens[2:])
		return tree.Test(tree.String(title.text), tree.Assert(tree.Op(name, args...)).At(at))
	}
	return tree.Test(tree.String(name), tree.Assert(tree.Op(name, loose(tokens)...)).At(at))
}

func (r *reader) knownMacro(name string, tokens []token) *tree.Node {
	switch name {
	case "panic", "unreachable", "bail", "unimplemented", "todo":
		return tree.Fail()
	case "println", "eprintln", "print", "eprint":
		return tree.Nil()
	case "json":
		return tree.List(loose(tokens)...)
	case "cfg":
		return predicate(tokens)
	case "matches":
		return r.matches(tokens)
	case "assert_matches":
		return tree.Assert(r.matches(tokens))
	case "vec":
		if body := r.fragment("[", spell(tokens), "]", spanOf(tokens)); body != nil {
			return r.At(body, "0").At(tree.Span{})
		}
	}
	args := r.expressionList(tokens)
	switch {
	case name == "assume":
		return lower.SkipIf(tree.Not(lower.Last(args[:min(1, len(args))])), spanOf(tokens))
	case name == "dbg", name == "format" && len(args) == 1 && !strings.Contains(args[0].Text, "{"):
		return lower.Last(args)
	case name == "format" && len(args) == 2 && args[0].Text == "{}":
		return args[1]
	case name == "concat":
		return lower.Join(args...)
	case name == "assert_eq" && len(args) > 1:
		return tree.Assert(equality(args[0], args[1]))
	case assertions[name] != "":
		if len(args) > 2 && args[2].Is(tree.KindAssign) {
			args[2] = args[2].Kid(1) // epsilon = 0.1
		}
		return tree.Assert(assertions.Expand(name, args...))
	case strings.HasPrefix(name, "assert") && strings.HasSuffix(name, "snapshot"):
		return snapshot(tokens, r.expressionList)
	case strings.HasPrefix(name, "assert"):
		return tree.Assert(tree.Op(name, args...))
	}
	return tree.Call(tree.Name(name), args...)
}

// equality reads a comparison with Ok(()) as the plain claim that a call worked.
func equality(a, b *tree.Node) *tree.Node {
	for _, sides := range [][2]*tree.Node{{a, b}, {b, a}} {
		if want := sides[1]; want.Is(tree.KindCall) && want.Kid(0).Dotted() == "Ok" && want.Kid(1).Dotted() == unit {
			return succeeded(sides[0])
		}
	}
	return tree.Op("==", a, b)
}

// snapshot lowers one of insta's macros, whose expected text may be inline after an @.
func snapshot(tokens []token, read func([]token) []*tree.Node) *tree.Node {
	if parts := splitAt(tokens, "@"); len(parts) == 2 {
		want := lower.Last(read(parts[1]))
		if want.Is(tree.KindString) {
			want.Text = lower.Dedent(want.Text)
		}
		return tree.Assert(tree.Op("==", lower.Last(read(parts[0])), want))
	}
	return tree.Assert(tree.Op("snapshot", lower.Last(read(tokens))))
}

// matches lowers the input of matches!: a value, a pattern and perhaps a message.
func (r *reader) matches(tokens []token) *tree.Node {
	for at, t := range tokens {
		if t.text != "," || at == len(tokens)-1 {
			continue
		}
		pattern := tokens[at+1:]
		if end := slices.IndexFunc(pattern, func(t token) bool { return t.text == "," || t.text == "=>" }); end >= 0 {
			pattern = pattern[:end]
		}
		value := r.fragment("f(", spell(tokens[:at]), ")", spanOf(tokens[:at]))
		if arm := r.fragment("match a {", spell(pattern), "=>1}", spanOf(pattern)); value != nil && arm != nil {
			condition, _ := r.arm(firstOfKind(arm, "match_pattern"))
			return tree.Block(tree.Bind(lower.Subject(), r.At(value, "0/arguments/0")), condition)
		}
	}
	return tree.Op("matches!", loose(tokens)...)
}

func firstOfKind(n *lower.Node, kind string) (found *lower.Node) {
	n.Walk(func(part *lower.Node) bool {
		if found == nil && part.Is(kind) {
			found = part
		}
		return found == nil
	})
	return found
}
