package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"strconv"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (l *lowerer) exprs(list []ast.Expr) []*tree.Node {
	nodes := make([]*tree.Node, len(list))
	for i, e := range list {
		nodes[i] = l.expr(e)
	}
	return nodes
}

func (l *lowerer) expr(expression ast.Expr) *tree.Node {
	switch e := expression.(type) {
	case nil:
		return nil
	case *ast.Ident:
		return identifierNode(e.Name)
	case *ast.BasicLit:
		return literal(e)
	case *ast.ParenExpr:
		return l.expr(e.X)
	case *ast.StarExpr:
		return l.expr(e.X)
	case *ast.TypeAssertExpr:
		return l.expr(e.X)
	case *ast.IndexListExpr:
		return l.expr(e.X)
	case *ast.SelectorExpr:
		return l.selector(e)
	case *ast.IndexExpr:
		return tree.Index(l.expr(e.X), l.expr(e.Index))
	case *ast.SliceExpr:
		if e.Low == nil && e.High == nil {
			return l.expr(e.X)
		}
		return tree.Op("slice", l.expr(e.X), l.expr(e.Low), l.expr(e.High))
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return tree.Op("ref", l.expr(e.X))
		}
		return tree.Op(e.Op.String(), l.expr(e.X))
	case *ast.BinaryExpr:
		return tree.Op(e.Op.String(), l.expr(e.X), l.expr(e.Y))
	case *ast.CallExpr:
		return l.call(e)
	case *ast.FuncLit:
		params := l.parameters(e.Type.Params)
		return tree.Func("", params, l.functionBody(e.Type, e.Body)...).At(l.span(e))
	case *ast.CompositeLit:
		return l.composite(e, e.Type)
	}
	return tree.Name(typeName(expression))
}

func identifierNode(name string) *tree.Node {
	switch name {
	case "nil":
		return tree.Nil()
	case "true", "false":
		return tree.Bool(name == "true")
	}
	return tree.Name(name)
}

func literal(e *ast.BasicLit) *tree.Node {
	if e.Kind != token.STRING && e.Kind != token.CHAR {
		return tree.Number(e.Value)
	}
	content, _ := strconv.Unquote(e.Value) // The parser has checked it.
	return tree.String(content)
}

func (l *lowerer) selector(e *ast.SelectorExpr) *tree.Node {
	if owner, ok := e.X.(*ast.Ident); ok {
		name := l.imports[owner.Name] + "." + e.Sel.Name
		if constant := cmp.Or(constants.Expand(name), webConstants().Expand(name)); constant != nil {
			return constant
		}
	}
	if function := l.asValue(e); function != nil {
		return function
	}
	return tree.Member(l.expr(e.X), e.Sel.Name)
}

// typeName is the last word of a type: T for *pkg.T.
func typeName(t ast.Expr) string {
	switch e := t.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.StarExpr:
		return typeName(e.X)
	case *ast.ParenExpr:
		return typeName(e.X)
	case *ast.IndexExpr:
		return typeName(e.X)
	case *ast.IndexListExpr:
		return typeName(e.X)
	case *ast.ArrayType:
		return "[]" + typeName(e.Elt)
	case *ast.InterfaceType:
		return "any"
	}
	return ""
}

// underlying follows pointers and the file's own type names.
func (l *lowerer) underlying(t ast.Expr) ast.Expr {
	const maxAliases = 8
	for range maxAliases {
		if pointer, ok := t.(*ast.StarExpr); ok {
			t = pointer.X
		}
		name, ok := t.(*ast.Ident)
		if !ok || l.types[name.Name] == nil {
			break
		}
		t = l.types[name.Name]
	}
	return t
}

// zero is the value of a variable that is declared without one.
func (l *lowerer) zero(t ast.Expr) *tree.Node {
	switch name := typeName(t); t.(type) {
	case *ast.Ident, *ast.SelectorExpr, *ast.StructType, *ast.IndexExpr:
		switch {
		case name == "bool":
			return tree.Bool(false)
		case name == "string":
			return tree.String("")
		case name == "error", name == "any":
			return tree.Nil()
		case conversions[name]:
			return tree.Number("0")
		}
		return tree.Record(name)
	}
	return tree.Nil()
}

func fieldList(structure *ast.StructType) *tree.Node {
	var names []*tree.Node
	for _, field := range structure.Fields.List {
		if len(field.Names) == 0 {
			names = append(names, tree.String(typeName(field.Type)))
		}
		for _, name := range field.Names {
			names = append(names, tree.String(name.Name))
		}
	}
	return tree.List(names...)
}

// composite lowers a literal of type t, which an outer literal may imply.
func (l *lowerer) composite(e *ast.CompositeLit, t ast.Expr) *tree.Node {
	switch shape := l.underlying(t).(type) {
	case *ast.ArrayType:
		return tree.List(l.elements(e, shape.Elt, false)...)
	case *ast.MapType:
		return tree.Record("", l.elements(e, shape.Value, false)...)
	case *ast.StructType:
		fields, names := l.elements(e, nil, true), fieldList(shape)
		for i, field := range fields {
			if !field.Is(tree.KindPair) {
				fields[i] = tree.Pair(names.Kid(i), field)
			}
		}
		record := tree.Record(typeName(t), fields...)
		record.Plain = true
		return record
	}
	return tree.Record(typeName(t), l.elements(e, nil, true)...)
}

func (l *lowerer) elements(e *ast.CompositeLit, elementType ast.Expr, namedKeys bool) []*tree.Node {
	element := func(item ast.Expr) *tree.Node {
		if inner, ok := item.(*ast.CompositeLit); ok && inner.Type == nil {
			return l.composite(inner, elementType)
		}
		return l.expr(item)
	}
	nodes := make([]*tree.Node, len(e.Elts))
	for i, item := range e.Elts {
		pair, isPair := item.(*ast.KeyValueExpr)
		if !isPair {
			nodes[i] = element(item)
		} else if key, isName := pair.Key.(*ast.Ident); isName && namedKeys {
			nodes[i] = tree.Field(key.Name, element(pair.Value))
		} else {
			nodes[i] = tree.Pair(l.expr(pair.Key), element(pair.Value))
		}
		if elementType != nil {
			nodes[i].At(l.span(item))
		}
	}
	return nodes
}
