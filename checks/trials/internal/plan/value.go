package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The placeholders that every plan has.
const (
	// nameUnique is the same throughout one run of a plan, and new in the next.
	nameUnique = "unique"
	// nameIndex counts a step's repeats from 1.
	nameIndex = "index"
)

// placeholder matches {name}, and {{name}}, which stands for the text "{name}".
var placeholder = regexp.MustCompile(`\{\{[A-Za-z_]\w*\}\}|\{[A-Za-z_]\w*\}`)

var bareName = regexp.MustCompile(`\{[A-Za-z_]\w*\}`)

var errNoValue = errors.New("a placeholder has no value")

// Number is a whole number as a Value.
func Number(n int) Value { return json.Number(strconv.Itoa(n)) }

// Text is a value as it appears inside a string.
func Text(value Value) string {
	if text, ok := value.(string); ok {
		return text
	}
	return encodeJSON(value)
}

func encodeJSON(value Value) string {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Every Value can be encoded.
	return strings.TrimSuffix(encoded.String(), "\n")
}

// DecodeJSON reads a JSON document without rounding its numbers.
func DecodeJSON(text []byte) (value Value, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	ok = json.Valid(text) && decoder.Decode(&value) == nil
	return value, ok
}

// compareNumbers orders two values, if both are numbers.
func compareNumbers(a, b Value) (order int, ok bool) {
	var parsed []*big.Float
	for _, value := range []Value{a, b} {
		text, isNumber := value.(json.Number)
		if !isNumber {
			return 0, false
		}
		number, _, err := big.ParseFloat(string(text), 10, 256, big.ToNearestEven)
		if err != nil {
			return 0, false
		}
		parsed = append(parsed, number)
	}
	return parsed[0].Cmp(parsed[1]), true
}

func equal(a, b Value) bool {
	switch a := a.(type) {
	case json.Number:
		order, ok := compareNumbers(a, b)
		return ok && order == 0
	case []Value:
		other, ok := b.([]Value)
		return ok && slices.EqualFunc(a, other, equal)
	case map[string]Value:
		other, ok := b.(map[string]Value)
		return ok && maps.EqualFunc(a, other, equal)
	default:
		return a == b
	}
}

func holdsValue(list []Value, wanted Value) bool {
	return slices.ContainsFunc(list, func(item Value) bool { return equal(item, wanted) })
}

// mapStrings returns a copy of a value with each string in it replaced.
func mapStrings(value Value, replace func(string) Value) Value {
	switch value := value.(type) {
	case string:
		return replace(value)
	case []Value:
		list := make([]Value, len(value))
		for i, item := range value {
			list[i] = mapStrings(item, replace)
		}
		return list
	case map[string]Value:
		object := make(map[string]Value, len(value))
		for key, item := range value {
			object[key] = mapStrings(item, replace)
		}
		return object
	default:
		return value
	}
}

// Names lists the placeholders in a value.
func Names(value Value) []string {
	var names []string
	mapStrings(value, func(text string) Value {
		for _, match := range placeholder.FindAllString(text, -1) {
			if match[1] != '{' {
				names = append(names, strings.Trim(match, "{}"))
			}
		}
		return nil
	})
	return names
}

// Literal returns a copy of a value in which no text acts as a placeholder.
func Literal(value Value) Value {
	return mapStrings(value, func(text string) Value { return bareName.ReplaceAllString(text, "{$0}") })
}

// MapLiterals rewrites the parts of a text that lie between its placeholders.
func MapLiterals(text string, rewrite func(string) string) string {
	var rewritten strings.Builder
	end := 0
	for _, span := range placeholder.FindAllStringIndex(text, -1) {
		if text[span[0]+1] != '{' {
			rewritten.WriteString(rewrite(text[end:span[0]]) + text[span[0]:span[1]])
			end = span[1]
		}
	}
	return rewritten.String() + rewrite(text[end:])
}

// Needs lists the extracted values and inputs that a request uses.
func (r Request) Needs() []string {
	names := slices.Concat(Names(r.Path), Names(r.Body))
	for _, value := range r.Headers {
		names = append(names, Names(value)...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), isBuiltIn)
}

func isBuiltIn(name string) bool { return name == nameUnique || name == nameIndex }

// values holds what placeholders stand for.
type values map[string]Value

func (v values) with(name string, value Value) values {
	extended := maps.Clone(v)
	extended[name] = value
	return extended
}

func (v values) fillText(text string, escape func(string) string) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		if match[1] == '{' {
			return match[1 : len(match)-1]
		}
		return escape(Text(v[strings.Trim(match, "{}")]))
	})
}

// fill replaces placeholders. A string that is just one keeps the value's type.
func (v values) fill(value Value) Value {
	return mapStrings(value, func(text string) Value {
		if names := Names(text); len(names) == 1 && text == "{"+names[0]+"}" {
			return v[names[0]]
		}
		return v.fillText(text, unescaped)
	})
}

// Fill replaces the placeholders in a value.
func Fill(value Value, known map[string]Value) Value { return values(known).fill(value) }

func unescaped(text string) string { return text }
