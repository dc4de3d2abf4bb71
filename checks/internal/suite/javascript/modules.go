package javascript

import (
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// marksPrefix names the function that holds the markers of an exported runner.
const marksPrefix = "marks."

func (r *reader) moduleRules() lower.Rules {
	return lower.Rules{"import_statement": lower.Own(r.imports), "export_statement": lower.Own(r.exports)}
}

// moduleName gives every spelling of a module the same name.
func moduleName(literal *lower.Node) string {
	name := strings.TrimPrefix(literal.Kid(0).Text(), "node:")
	if extension := path.Ext(name); slices.Contains(extensions, extension) {
		name = strings.TrimSuffix(name, extension)
	}
	return name
}

// moduleOf reads require("m") and await import("m").
func moduleOf(n *lower.Node) (module string, isImport bool) {
	for n.Is("await_expression", "parenthesized_expression", "as_expression") {
		n = n.Kid(0)
	}
	if callee := n.Kid(0).Text(); !n.Is("call_expression") || callee != "require" && callee != "import" || !n.Get("arguments/0").Is("string") {
		return "", false
	}
	return moduleName(n.Get("arguments/0")), true
}

func (r *reader) imports(n *lower.Node) *tree.Node {
	if clause := n.Get("import_require_clause"); clause != nil {
		return lower.Several(r.bring(clause.Kid(0).Text(), moduleName(clause.Get("source")), tree.DefaultExport)...)
	}
	module := moduleName(n.Get("source"))
	if n.Get("import_clause") == nil {
		return lower.Several(tree.Import("*", module, ""), tree.Op("load", tree.String(module))) // It may define matchers, or tests.
	}
	var imports []*tree.Node
	for _, part := range n.Get("import_clause").Kids() {
		switch part.Kind() {
		case "identifier":
			imports = append(imports, r.bring(part.Text(), module, tree.DefaultExport)...)
		case "namespace_import":
			imports = append(imports, r.bring(part.Kid(0).Text(), module, "")...)
		default:
			for _, specifier := range part.Kids() {
				imports = append(imports, r.bring(specifier.Get("alias|name").Text(), module, specifier.Get("name").Text())...)
			}
		}
	}
	return lower.Several(imports...)
}

// required lowers a declaration that imports, and returns nil for any other.
func (r *reader) required(target, source *lower.Node) *tree.Node {
	export := tree.DefaultExport
	if source.Is("member_expression") && target.Is("identifier") {
		export, source = source.Get("property").Text(), source.Get("object")
	}
	module, isImport := moduleOf(source)
	if !isImport || !target.Is("identifier", "object_pattern") {
		return nil
	}
	if target.Is("identifier") {
		return lower.Several(r.bring(target.Text(), module, export)...)
	}
	var imports []*tree.Node
	for _, field := range target.Kids() {
		if field.Is("pair_pattern") {
			imports = append(imports, r.bring(field.Get("value").Text(), module, field.Get("key").Text())...)
		} else {
			imports = append(imports, r.bring(field.Text(), module, field.Text())...)
		}
	}
	return lower.Several(imports...)
}

// bring imports one name.
func (r *reader) bring(local, module, export string) []*tree.Node {
	imports := []*tree.Node{tree.Import(local, module, export)}
	library, whole := libraries[module], export == "" || export == tree.DefaultExport
	switch {
	case library != nil && whole:
		r.declare(local, library)
	case module == "chai" && export == "assert":
		r.declare(local, &chain{role: roleChaiAssert})
	case module == "bun:test" && export == "spyOn":
		r.declare(local, globals["spyOn"])
	case library != nil:
		r.declare(local, library.property(export))
	case whole && slices.Contains(reexported, local):
		r.declare(local, globals[local])
	case globals[export].isRunner() && slices.Contains(reexported, export):
		marks := tree.Op("decorate", tree.Name(marksPrefix+local))
		r.declare(local, globals[export].with(link{marks: marks}))
		// The wildcard brings the fixtures that come with the runner.
		imports = append(imports, tree.Import(marksPrefix+local, module, marksPrefix+export), tree.Import("*", module, ""))
	case export == "expect":
		r.declare(local, globals[export])
		r.borrowsExpect, imports = true, append(imports, tree.Import(hollowPrefix+export, module, hollowPrefix+export))
	case slices.Contains(reexported, export):
		r.declare(local, globals[export])
	default:
		r.declare(local, nil)
		imports = append(imports, r.pluginsOf(module)...)
	}
	return imports
}

// pluginsOf brings the words that a module may add to chai.
func (r *reader) pluginsOf(module string) []*tree.Node {
	if !strings.HasPrefix(module, ".") || !r.usesChai {
		return nil
	}
	return []*tree.Node{tree.Import("*", module, "")}
}

func (r *reader) exports(n *lower.Node) *tree.Node {
	if declaration := n.Get("declaration"); declaration != nil {
		lowered := r.List([]*lower.Node{declaration})
		if isHollowExpect(declaration) {
			lowered = append(lowered, hollow("expect"))
		}
		if n.Has("default") {
			lowered = append(lowered, tree.Bind(tree.Name(tree.DefaultExport), tree.Name(declaration.Get("name").Text())))
		}
		return lower.Several(lowered...)
	}
	if value := n.Get("value"); value != nil {
		return tree.Bind(tree.Name(tree.DefaultExport), r.Lower(value))
	}
	source, specifiers := n.Get("source"), n.Get("export_clause").Kids()
	if source != nil && len(specifiers) == 0 {
		return tree.Import("*", moduleName(source), "")
	}
	var exports []*tree.Node
	for _, specifier := range specifiers {
		switch name, alias := specifier.Get("name").Text(), specifier.Get("alias|name").Text(); {
		case source != nil:
			exports = append(exports, tree.Import(alias, moduleName(source), name))
		case alias != name:
			exports = append(exports, tree.Bind(tree.Name(alias), tree.Name(name)))
		}
	}
	return lower.Several(exports...)
}

// exported lowers an assignment to CommonJS exports, and returns nil for any other.
func (r *reader) exported(target, source *lower.Node) *tree.Node {
	switch owner := target.Get("object").Text(); {
	case owner == "exports" || owner == "module.exports":
		if name := target.Get("property").Text(); name != source.Text() {
			return tree.Bind(tree.Name(name), r.Lower(source))
		}
		return lower.Several()
	case target.Text() != "module.exports":
		return nil
	case !source.Is("object"):
		return tree.Bind(tree.Name(tree.DefaultExport), r.Lower(source))
	}
	var exports []*tree.Node
	for _, field := range r.Lower(source).Kids {
		if field.Is(tree.KindPair) && field.Kid(0).Is(tree.KindString) && field.Kid(1).Dotted() != field.Kid(0).Text {
			exports = append(exports, tree.Bind(tree.Name(field.Kid(0).Text), field.Kid(1)))
		}
	}
	return lower.Several(exports...)
}
