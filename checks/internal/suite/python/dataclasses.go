package python

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// annotatedFields lists a class's annotated attributes, after those of its bases in this file.
func (r *reader) annotatedFields(n *lower.Node, depth int) (fields []*lower.Node) {
	const deepest = 4
	if base := r.defined[n.Get("superclasses/0").Text()]; base.Is("class_definition") && depth < deepest {
		fields = r.annotatedFields(base, depth+1)
	}
	for _, member := range n.Get("body").Kids() {
		field := member.Get("assignment")
		if field.Get("type") == nil || strings.Contains(field.Get("type").Text(), "ClassVar") {
			continue
		}
		if at := slices.IndexFunc(fields, func(other *lower.Node) bool { return other.Get("left").Text() == field.Get("left").Text() }); at >= 0 {
			fields[at] = field
		} else {
			fields = append(fields, field)
		}
	}
	return fields
}

// generatedMembers are those of a dataclass or a named tuple.
func (r *reader) generatedMembers(n *lower.Node) []*tree.Node {
	var params, body []*tree.Node
	all, compared := tree.List(), tree.List()
	for _, field := range r.annotatedFields(n, 0) {
		name, initial := field.Get("left").Text(), field.Get("right")
		params, body = append(params, tree.Field(name, r.Lower(initial))), append(body, tree.Assign(tree.Own(name), tree.Name(name)))
		all.Kids = append(all.Kids, tree.String(name))
		if setting := r.arguments(initial).get(-1, "compare"); setting == nil || setting.Text != "false" {
			compared.Kids = append(compared.Kids, tree.String(name))
		}
	}
	if len(params) == 0 {
		return nil
	}
	if strings.Contains(n.Text(), "def __post_init__") {
		body = append(body, tree.Call(tree.Own("__post_init__")))
	}
	return []*tree.Node{
		tree.Func(tree.Own(tree.Constructor).Text, params, body...),
		tree.Bind(tree.Own(tree.Fields), all), tree.Bind(tree.Own("_fields"), all), tree.Bind(tree.Own(tree.ComparedFields), compared),
	}
}

// fieldDefault lowers dataclasses.field.
func fieldDefault(args arguments) *tree.Node {
	switch factory := args.get(-1, "default_factory"); {
	case factory.Dotted() == "dict":
		return tree.Record("")
	case slices.Contains([]string{"list", "tuple", "set"}, factory.Dotted()):
		return tree.List()
	case factory != nil:
		return tree.Call(factory)
	case args.get(-1, "default") != nil:
		return args.get(-1, "default")
	}
	return tree.Nil()
}
