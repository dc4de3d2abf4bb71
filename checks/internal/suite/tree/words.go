package tree

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"
	"sync"
)

// Words give the meaning of a framework's or a library's functions, as data.
// A meaning is a Go expression over the arguments a, b, c, d and e, in which a
// call is an Op; `rest` is the list of the arguments after a:
//
//	"assertIn": "contains(b, a)",
//	"toHaveLength": "len(a) == b",
type Words map[string]string

// Spread returns the words with each key that lists several, with spaces between,
// taken apart.
func (w Words) Spread() Words {
	spread := Words{}
	for words, meaning := range w {
		for word := range strings.SplitSeq(words, " ") {
			spread[word] = meaning
		}
	}
	return spread
}

var meanings sync.Map // text to ast.Expr

// Expand returns the meaning of a word with its arguments filled in, or nil if
// the word is not listed.
func (w Words) Expand(word string, args ...*Node) *Node {
	text, listed := w[word]
	if !listed {
		return nil
	}
	meaning, cached := meanings.Load(text)
	if !cached {
		parsed, err := parser.ParseExpr(text)
		if err != nil {
			return Op(word, args...) // Validate reports it.
		}
		meaning, _ = meanings.LoadOrStore(text, parsed)
	}
	return fill(meaning.(ast.Expr), args)
}

// Validate reports a meaning that does not parse. Call it from a reader's tests.
func (w Words) Validate() error {
	for word, text := range w {
		if _, err := parser.ParseExpr(text); err != nil {
			return fmt.Errorf("the meaning of %s: %w", word, err)
		}
	}
	return nil
}

func fill(meaning ast.Expr, args []*Node) *Node {
	switch e := meaning.(type) {
	case *ast.ParenExpr:
		return fill(e.X, args)
	case *ast.UnaryExpr:
		return Op(e.Op.String(), fill(e.X, args))
	case *ast.BinaryExpr:
		return Op(e.Op.String(), fill(e.X, args), fill(e.Y, args))
	case *ast.SelectorExpr:
		return Member(fill(e.X, args), e.Sel.Name)
	case *ast.IndexExpr:
		return Index(fill(e.X, args), fill(e.Index, args))
	case *ast.CallExpr:
		return fillCall(e, args)
	case *ast.BasicLit:
		if content, err := strconv.Unquote(e.Value); err == nil && e.Kind == token.STRING {
			return String(content)
		}
		return Number(e.Value)
	case *ast.Ident:
		return fillName(e.Name, args)
	}
	return nil
}

func fillCall(call *ast.CallExpr, args []*Node) *Node {
	operands := make([]*Node, len(call.Args))
	for i, arg := range call.Args {
		operands[i] = fill(arg, args)
	}
	name, isName := call.Fun.(*ast.Ident)
	if !isName || len(name.Name) == 1 {
		return Call(fill(call.Fun, args), operands...)
	}
	return Op(name.Name, operands...)
}

func fillName(name string, args []*Node) *Node {
	switch name {
	case "nil":
		return Nil()
	case "true", "false":
		return Bool(name == "true")
	case "rest":
		return List(args[min(1, len(args)):]...)
	case "a", "b", "c", "d", "e":
		if at := int(name[0] - 'a'); at < len(args) {
			return args[at]
		}
		return nil
	}
	return Name(name)
}
