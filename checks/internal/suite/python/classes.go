package python

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// class is what the methods of a class need to know of it.
type class struct {
	name string
	// decorators apply to each of its tests.
	decorators []*lower.Node
	// synchronous says that the runner calls its async tests and never awaits them.
	synchronous bool
	// isHelper says that the runner does not make its instances.
	isHelper bool
}

func (r *reader) class(n *lower.Node, decorators []*lower.Node) *tree.Node {
	name, bases := n.Get("name").Text(), n.Get("superclasses").Except("keyword_argument")
	var body []*tree.Node
	s := &scope{class: &class{name: name, decorators: decorators}}
	if outer := r.scope.class; outer != nil {
		s.class.decorators = slices.Concat(decorators, outer.decorators)
	}
	for _, base := range bases {
		body = append(body, tree.Include(r.Lower(base)))
		s.class.synchronous = len(bases) == 1 && r.dotted(base) == "unittest.TestCase"
	}
	runs := r.scope.function == nil && r.isCollected(n, 0)
	if !runs && r.scope.function == nil && r.isPassedOver(n) {
		// A runner's settings or a plug-in may still collect it, so its tests stay compared.
		runs, body = true, append(body, skipIf(tree.Op("not collected")).At(n.Span))
	}
	s.class.isHelper = !runs
	leave := r.enter(s)
	if runs {
		body = slices.Concat(body, r.classMarks(decorators), r.skipIfDeleted(name))
	}
	if runs && len(bases) > 0 && !strings.HasPrefix(name, "Test") && !strings.Contains(n.Text(), "__test__") {
		body = append(body, tree.Op("needsLibraryBase", r.List(bases)...))
	}
	body = slices.Concat(body, r.generatedMembers(n), r.definitions(n.Get("body")), s.prologue)
	leave()
	switch {
	case runs:
		return tree.Class(name, body...)
	case r.scope.function != nil:
		r.scope.prologue = append(r.scope.prologue, tree.Template(name, body...))
		return nil
	}
	return tree.Template(name, body...)
}

// isCollected reports whether a runner looks for tests in a class.
func (r *reader) isCollected(n *lower.Node, depth int) bool {
	const deepest = 10
	constructs, inherits := false, false
	for _, member := range n.Get("body").Kids() {
		if setting := member.Get("assignment"); setting.Get("left").Text() == "__test__" && depth == 0 {
			return !setting.Get("right").Is("false")
		}
		constructs = constructs || member.Get("name").Text() == "__init__"
	}
	for _, base := range n.Get("superclasses").Except("keyword_argument") {
		local := r.defined[base.Text()]
		if local.Is("class_definition") && depth < deepest && r.isCollected(local, depth+1) {
			return true
		}
		if name := lastPart(r.dotted(base)); !local.Is("class_definition") && name != "object" && name != "ABC" && !strings.HasSuffix(name, "Mixin") {
			inherits = true
			if strings.Contains(name, "Test") || strings.Contains(name, "Case") {
				return true
			}
		}
	}
	if inherits {
		return strings.Contains(n.Text(), "def test") || strings.Contains(n.Get("name").Text(), "Test")
	}
	return depth == 0 && !constructs && strings.HasPrefix(n.Get("name").Text(), "Test")
}

// isPassedOver reports whether only its constructor keeps pytest from collecting a class.
func (r *reader) isPassedOver(n *lower.Node) bool {
	name := n.Get("name").Text()
	for _, other := range r.defined {
		if other.Is("class_definition") && strings.Contains(other.Get("superclasses").Text(), name) {
			return false
		}
	}
	return strings.HasPrefix(name, "Test") && strings.Contains(n.Text(), "def test") && strings.Contains(n.Text(), "assert") && !strings.Contains(n.Text(), "__test__")
}

// inHelperClass reports whether the nearest class is one that the test code makes instances of.
func (s *scope) inHelperClass() bool {
	for s != nil && s.class == nil {
		s = s.parent
	}
	return s != nil && s.class.isHelper
}

// namedTuple is the constructor that namedtuple returns, or nil if its fields are not written out.
func namedTuple(name, fields *tree.Node) *tree.Node {
	if name == nil || !fields.Is(tree.KindString) && !fields.Is(tree.KindList) {
		return nil
	}
	var params []*tree.Node
	for _, field := range append([]*tree.Node{fields}, fields.Kids...) {
		for word := range strings.FieldsSeq(strings.ReplaceAll(field.Text, ",", " ")) {
			params = append(params, tree.Name(word))
		}
	}
	return lower.Data(name.Text, params)
}

// isSuper reports whether a node is super(), with or without its class and self.
func isSuper(n *lower.Node) bool { return n.Is("call") && n.Kid(0).Text() == "super" }
