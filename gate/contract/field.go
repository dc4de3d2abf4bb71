package contract

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gauntlet-gate/gauntlet/gate"
)

// direction is a field's `stricter` tag.
type direction string

const (
	stricterMore   direction = "more"
	stricterLess   direction = "less"
	stricterLevels direction = "levels"
	stricterWider  direction = "wider"
	stricterFree   direction = "free"
)

// choices lists the values allowed, loosest first; none if any value is.
func (d direction) choices() []string {
	switch {
	case d == stricterLevels:
		return []string{string(gate.Off), string(gate.Warn), string(gate.Block)}
	case strings.Contains(string(d), ","):
		return strings.Split(string(d), ",")
	default:
		return nil
	}
}

// A field is one setting, as its struct tags declare it.
type field struct {
	name         string
	index        []int
	stricter     direction
	fallback     string
	standingOnly bool
}

func fieldsOf(structType reflect.Type) []field {
	var fields []field
	for declared := range structType.Fields() {
		name, options, _ := strings.Cut(declared.Tag.Get("yaml"), ",")
		if options == "inline" {
			for _, inner := range fieldsOf(declared.Type) {
				inner.index = slices.Concat(declared.Index, inner.index)
				fields = append(fields, inner)
			}
		} else if name != "" && name != "-" {
			fields = append(fields, field{
				name:         name,
				index:        declared.Index,
				stricter:     direction(declared.Tag.Get("stricter")),
				fallback:     declared.Tag.Get("default"),
				standingOnly: declared.Tag.Get("standing") == "only",
			})
		}
	}
	return fields
}

// DefaultSettings are the settings of a contract that states none.
func DefaultSettings() Settings {
	return defaultOf(reflect.TypeFor[Settings]()).Interface().(Settings)
}

// defaultOf returns a new, settable value with its `default` tags applied.
func defaultOf(valueType reflect.Type) reflect.Value {
	value := reflect.New(valueType).Elem()
	if valueType.Kind() != reflect.Struct {
		return value
	}
	for _, f := range fieldsOf(valueType) {
		target := value.FieldByIndex(f.index)
		target.Set(defaultOf(target.Type()))
		if err := yaml.Unmarshal([]byte(f.fallback), target.Addr().Interface()); err != nil {
			panic(fmt.Sprintf("the default tag of %s.%s is wrong: %v", valueType, f.name, err))
		}
	}
	return value
}

func joinKey(parent, name string) string {
	return strings.TrimPrefix(parent+"."+name, ".")
}

func hasItem(list, item reflect.Value) bool {
	for _, other := range list.Seq2() {
		if reflect.DeepEqual(other.Interface(), item.Interface()) {
			return true
		}
	}
	return false
}
