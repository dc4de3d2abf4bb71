package python

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// scope is a module, a class body or a function.
type scope struct {
	parent *scope
	// function is nil outside one, and class outside a class's own body.
	function *lower.Node
	class    *class
	// self is the name of the instance, in a method and the functions inside it.
	self string
	// fixture is the name of the fixture that the function is, if any.
	fixture string
	// yielding lowers a yield, and yields says that there was one.
	yielding func(value *tree.Node) *tree.Node
	yields   bool

	// locals are the names that the function assigns, and outer those of them that
	// belong to another scope.
	locals, outer []string
	// prologue holds what is visible throughout, wherever it is written.
	prologue []*tree.Node
}

func (r *reader) enter(s *scope) func() {
	s.parent, r.scope = r.scope, s
	return func() { r.scope = s.parent }
}

// declared puts the declarations of a function's variables before its body.
func (s *scope) declared(body []*tree.Node) []*tree.Node {
	slices.Sort(s.locals)
	all := s.prologue
	for _, name := range slices.Compact(s.locals) {
		if !slices.Contains(s.outer, name) {
			all = append(all, tree.Bind(tree.Name(name), nil))
		}
	}
	return append(all, body...)
}

// assign writes to a pattern, whose names are variables of the whole function.
func (r *reader) assign(target, value *tree.Node) *tree.Node {
	target.Walk(func(part *tree.Node) bool {
		if part.Kind == tree.KindName && !tree.IsOwn(part.Text) {
			r.scope.locals = append(r.scope.locals, part.Text)
		}
		return part.Kind == tree.KindList || part.Kind == tree.KindSpread
	})
	return tree.Assign(target, value)
}

// dotted is the name of an expression with aliases resolved, as in
// "pytest.mark.skip". It is "" for anything but a name and its attributes.
func (r *reader) dotted(n *lower.Node) string {
	owner, name := n.Kid(0), ""
	switch {
	case n.Is("identifier") && n.Text() == r.scope.self:
		return "self"
	case n.Is("identifier") && r.aliases[n.Text()] != "":
		return r.aliases[n.Text()]
	case n.Is("identifier"):
		return n.Text()
	case n.Is("attribute"):
		name = n.Kid(1).Text()
	case n.Is("call") && owner.Text() == "getattr":
		owner, name = n.Get("arguments/0"), r.literal(n.Get("arguments/1"))
	}
	if name == "" {
		return ""
	}
	if prefix := r.dotted(owner); prefix != "" {
		return canonical(prefix + "." + name)
	}
	return ""
}

// literal is the content of a string that is written out, or "".
func (r *reader) literal(n *lower.Node) string {
	if n.Is("binary_operator") {
		return r.literal(n.Kid(0)) + r.literal(n.Kid(1))
	}
	if n.Is("string", "concatenated_string") {
		if text := r.Lower(n); text.Is(tree.KindString) {
			return text.Text
		}
	}
	return ""
}

func canonical(name string) string {
	if same := synonyms[name]; same != "" {
		return same
	}
	return name
}

func lastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

func (r *reader) importModules(n *lower.Node) *tree.Node {
	for _, item := range n.Kids() {
		module, local := item.Text(), item.Text()
		if item.Is("aliased_import") {
			module, local = item.Get("name").Text(), item.Get("alias").Text()
			r.aliases[local] = canonical(module)
		}
		if isOwnModule(module) {
			r.ownModules[local] = module
		}
		if strings.Contains(local, ".") {
			local, _, _ = strings.Cut(local, ".")
			module = local
		}
		r.scope.prologue = append(r.scope.prologue, tree.Import(local, module, ""))
	}
	return nil
}

func (r *reader) importNames(n *lower.Node) *tree.Node {
	module := n.Get("module_name").Text()
	if n.Get("wildcard_import") != nil {
		r.scope.prologue = append(r.scope.prologue, tree.Import("*", module, ""))
	}
	for _, item := range n.All("name") {
		name, local := item.Text(), item.Text()
		if item.Is("aliased_import") {
			name, local = item.Get("name").Text(), item.Get("alias").Text()
		}
		r.scope.prologue = append(r.scope.prologue, tree.Import(local, module, name))
		full := strings.TrimSuffix(module, ".") + "." + name
		if strings.Trim(module, ".") == "" {
			full = module + name
		}
		if !isOwnModule(full) {
			r.aliases[local] = canonical(canonical(module) + "." + name)
			continue
		}
		if r.ownImports[local] = true; name == strings.ToLower(name) {
			r.ownModules[local] = full
		}
	}
	return nil
}

// isOwnModule reports whether a module's name suggests test code.
func isOwnModule(module string) bool {
	if top, _, _ := strings.Cut(module, "."); standardModules[top] || top == "django" {
		return false
	}
	return strings.HasPrefix(module, ".") || slices.ContainsFunc([]string{"test", "helper", "util", "marker"}, func(word string) bool {
		return strings.Contains(module, word)
	})
}

// moduleMember lowers helpers.check, where helpers may be a module of test code.
func (r *reader) moduleMember(n *lower.Node) *tree.Node {
	module := r.ownModules[n.Kid(0).Text()]
	if module == "" {
		return nil
	}
	r.moduleMembers = append(r.moduleMembers, tree.Import(n.Text(), module, n.Kid(1).Text()))
	return tree.Name(n.Text())
}
