package contract

import (
	"cmp"
	"encoding"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"
)

// decoder fills settings from YAML by their struct tags. It never writes
// through a map, list or pointer that the target already holds, since those
// are shared with the contract that they were inherited from.
type decoder struct {
	lineOffset int
	lines      map[string]int
	// adds says that a list in which more is stricter adds to the target's.
	adds bool
}

func (d decoder) fail(node *yaml.Node, format string, args ...any) error {
	return errorAt(node.Line+d.lineOffset, format, args...)
}

func (d decoder) decode(node *yaml.Node, target reflect.Value, key string, stricter direction) error {
	if node.Alias != nil {
		return d.decode(node.Alias, target, key, stricter)
	}
	if node.ShortTag() == "!!null" {
		return nil
	}
	if err := d.decodeKind(node, target, key, stricter); err != nil {
		return err
	}
	if checked, ok := target.Addr().Interface().(interface{ validate() error }); ok {
		if err := checked.validate(); err != nil {
			return errorAt(d.lineOfFault(node, key, err.Error()), "%v", err)
		}
	}
	return nil
}

func (d decoder) decodeKind(node *yaml.Node, target reflect.Value, key string, stricter direction) error {
	switch target.Addr().Interface().(type) {
	case yaml.Unmarshaler, encoding.TextUnmarshaler:
		if err := node.Decode(target.Addr().Interface()); err != nil {
			return d.fail(node, "%s: %v", key, err)
		}
		return nil
	}
	switch target.Kind() {
	case reflect.Struct:
		return d.decodeStruct(node, target, key)
	case reflect.Map:
		return d.decodeMap(node, target, key, stricter)
	case reflect.Slice:
		return d.decodeList(node, target, key, stricter)
	case reflect.Pointer:
		value := defaultOf(target.Type().Elem())
		if !target.IsNil() {
			value.Set(target.Elem())
		}
		target.Set(value.Addr())
		return d.decode(node, value, key, stricter)
	default:
		return d.decodeScalar(node, target, key, stricter)
	}
}

// lineOfFault finds the setting that a validation message names first.
func (d decoder) lineOfFault(node *yaml.Node, key, message string) int {
	line, earliest := cmp.Or(d.lines[key], node.Line+d.lineOffset), len(message)
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if at := strings.Index(message, node.Content[i].Value); at >= 0 && at < earliest {
			line, earliest = node.Content[i].Line+d.lineOffset, at
		}
	}
	return line
}

// eachPair visits a mapping's names and values, and refuses a repeated name.
func (d decoder) eachPair(node *yaml.Node, key string, visit func(name, value *yaml.Node) error) error {
	if node.Kind != yaml.MappingNode {
		return d.fail(node, "%s must be a set of `name: value` lines", cmp.Or(key, "the settings block"))
	}
	for pair := range slices.Chunk(node.Content, 2) {
		inner := joinKey(key, pair[0].Value)
		if line, repeated := d.lines[inner]; repeated {
			return d.fail(pair[0], "%s is already set on line %d; keep one of the two", inner, line)
		}
		d.lines[inner] = pair[0].Line + d.lineOffset
		if err := visit(pair[0], pair[1]); err != nil {
			return err
		}
	}
	return nil
}

func (d decoder) decodeStruct(node *yaml.Node, target reflect.Value, key string) error {
	fields := fieldsOf(target.Type())
	return d.eachPair(node, key, func(name, value *yaml.Node) error {
		at := slices.IndexFunc(fields, func(f field) bool { return f.name == name.Value })
		if at < 0 {
			return d.unknownKey(name, key, target.Type())
		}
		f := fields[at]
		return d.decode(value, target.FieldByIndex(f.index), joinKey(key, f.name), f.stricter)
	})
}

func (d decoder) unknownKey(name *yaml.Node, key string, parent reflect.Type) error {
	var names []string
	misplaced := ""
	for _, f := range fieldsOf(parent) {
		names = append(names, f.name)
		inner := parent.FieldByIndex(f.index).Type
		if inner.Kind() == reflect.Struct && slices.ContainsFunc(fieldsOf(inner), func(f field) bool { return f.name == name.Value }) {
			misplaced = cmp.Or(misplaced, joinKey(f.name, name.Value))
		}
	}
	if key == "" && exactTopic(name.Value) == topicBudget {
		return d.fail(name, "unknown setting %q; give the budget under a heading of its own, \"Iteration budget\"", name.Value)
	}
	return d.fail(name, "unknown setting %q; did you mean %q? Valid here: %s",
		joinKey(key, name.Value), joinKey(key, cmp.Or(misplaced, nearest(name.Value, names))), strings.Join(names, ", "))
}

func (d decoder) decodeMap(node *yaml.Node, target reflect.Value, key string, stricter direction) error {
	merged := reflect.MakeMap(target.Type())
	for name, value := range target.Seq2() {
		merged.SetMapIndex(name, value)
	}
	target.Set(merged)
	return d.eachPair(node, key, func(nameNode, valueNode *yaml.Node) error {
		inner := joinKey(key, nameNode.Value)
		name, value := defaultOf(target.Type().Key()), defaultOf(target.Type().Elem())
		if err := d.decodeScalar(nameNode, name, inner, ""); err != nil {
			return err
		}
		if valueNode.ShortTag() == "!!null" && value.Kind() != reflect.Map && value.Kind() != reflect.Struct {
			return d.fail(nameNode, "%s has no value; give it one, or remove it", inner)
		}
		if inherited := merged.MapIndex(name); inherited.IsValid() {
			value.Set(inherited)
		}
		err := d.decode(valueNode, value, inner, stricter)
		merged.SetMapIndex(name, value)
		return err
	})
}

func (d decoder) decodeList(node *yaml.Node, target reflect.Value, key string, stricter direction) error {
	items := node.Content
	if node.Kind != yaml.SequenceNode {
		items = []*yaml.Node{node}
	}
	list := reflect.Zero(target.Type())
	if stricter == stricterMore && (len(items) == 0 || d.adds) {
		list = reflect.AppendSlice(list, target)
	}
	inherited := list
	for i, itemNode := range items {
		item := defaultOf(target.Type().Elem())
		if itemNode.ShortTag() == "!!null" {
			return d.fail(itemNode, "%s has an empty item; remove it", key)
		}
		if err := d.decode(itemNode, item, key+"["+strconv.Itoa(i)+"]", stricter); err != nil {
			return err
		}
		if !hasItem(inherited, item) {
			list = reflect.Append(list, item)
		}
	}
	target.Set(list)
	return nil
}

func (d decoder) decodeScalar(node *yaml.Node, target reflect.Value, key string, stricter direction) error {
	if node.Kind != yaml.ScalarNode {
		return d.fail(node, "%s must be %s, not a list or a map; quote a value that holds \": \" or starts with a bracket", key, describeType(target.Type()))
	}
	err := node.Decode(target.Addr().Interface())
	isDuration := target.Type() == reflect.TypeFor[time.Duration]()
	switch choices := stricter.choices(); {
	case err != nil, isDuration && target.Int() <= 0, target.CanInt() && node.ShortTag() == "!!float",
		target.CanFloat() && (math.IsNaN(target.Float()) || math.IsInf(target.Float(), 0)):
		return d.fail(node, "%s is %q, but it must be %s", key, node.Value, describeType(target.Type()))
	case target.Kind() == reflect.String && choices != nil && !slices.Contains(choices, target.String()):
		return d.fail(node, "%s is %q, but it must be one of: %s", key, node.Value, strings.Join(choices, ", "))
	default:
		return nil
	}
}

func describeType(scalar reflect.Type) string {
	switch zero := reflect.Zero(scalar); {
	case scalar == reflect.TypeFor[time.Duration]():
		return "a length of time above zero, such as 90s or 20m"
	case scalar.Kind() == reflect.Bool:
		return "true or false"
	case zero.CanInt(), zero.CanUint():
		return "a whole number"
	case zero.CanFloat():
		return "a number"
	default:
		return "text"
	}
}
