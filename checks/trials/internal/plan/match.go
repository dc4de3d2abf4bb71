package plan

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

type operator string

const (
	opEquals   operator = "equals"
	opIn       operator = "in"
	opNot      operator = "not"
	opMin      operator = "min"
	opMax      operator = "max"
	opExists   operator = "exists"
	opContains operator = "contains"
	opMatches  operator = "matches"
	opLength   operator = "length"
	opSameAs   operator = "same_as"
)

// Matcher is a list of conditions that must all hold.
type Matcher []Condition

// Condition is one test of a value. Equality is stored as a list of one.
type Condition struct {
	Operator operator
	Values   []Value
	// Inner belongs to not and length.
	Inner Matcher
	// Step is the index of the step that same_as names.
	Step int
}

// scope is what a matcher may consult besides the value.
type scope struct {
	values values
	// earlier reads the same subject from a step's first reply.
	earlier func(step int) reading
}

// answer is three-valued, so that `not` cannot make a pass out of a comparison
// that made no sense, such as one with a field that is not there.
type answer int

const (
	no answer = iota
	meaningless
	yes
)

func answerOf(holds bool) answer {
	if holds {
		return yes
	}
	return no
}

func (m Matcher) test(got reading, in scope) answer {
	all := yes
	for _, condition := range m {
		all = min(all, condition.test(got, in))
	}
	return all
}

func (c Condition) test(got reading, in scope) answer {
	switch {
	case got.unreadable:
		return meaningless
	case c.Operator == opExists:
		return answerOf(c.Values[0] == got.exists())
	case c.Operator == opNot:
		return yes - c.Inner.test(got, in)
	case !got.found:
		return meaningless
	}
	wanted, _ := in.values.fill(c.Values).([]Value)
	switch c.Operator {
	case opIn:
		return answerOf(slices.ContainsFunc(wanted, func(want Value) bool {
			return equal(got.value, want) || got.untyped && Text(got.value) == Text(want)
		}))
	case opMin, opMax:
		return c.bounds(got, wanted[0])
	case opContains:
		return contains(got.value, wanted[0])
	case opMatches:
		matched, err := regexp.MatchString(Text(c.Values[0]), Text(got.value))
		return answerOf(matched && err == nil)
	case opLength:
		return c.Inner.test(lengthOf(got.value), in)
	case opSameAs:
		if before := in.earlier(c.Step); before.found {
			return answerOf(equal(got.value, before.value))
		}
	}
	return meaningless
}

func (c Condition) bounds(got reading, limit Value) answer {
	if got.untyped {
		got.value = json.Number(Text(got.value))
	}
	order, ok := compareNumbers(got.value, limit)
	if !ok {
		return meaningless
	}
	return answerOf(order == 0 || (order > 0) == (c.Operator == opMin))
}

func contains(whole, part Value) answer {
	switch whole := whole.(type) {
	case string:
		return answerOf(strings.Contains(whole, Text(part)))
	case []Value:
		return answerOf(slices.ContainsFunc(whole, func(item Value) bool { return equal(item, part) || hasFields(item, part) }))
	case map[string]Value:
		if key, ok := part.(string); ok {
			_, present := whole[key]
			return answerOf(present)
		}
		return answerOf(hasFields(whole, part))
	}
	return meaningless
}

func hasFields(whole, part Value) bool {
	object, isObject := whole.(map[string]Value)
	fields, hasAny := part.(map[string]Value)
	for key, want := range fields {
		if got, present := object[key]; !present || !equal(got, want) {
			return false
		}
	}
	return isObject && hasAny
}

func lengthOf(value Value) reading {
	switch value := value.(type) {
	case string:
		return reading{value: Number(utf8.RuneCountInString(value)), found: true}
	case []Value:
		return reading{value: Number(len(value)), found: true}
	case map[string]Value:
		return reading{value: Number(len(value)), found: true}
	}
	return reading{unreadable: true}
}

// implies reports whether all that passes m surely passes other.
func (m Matcher) implies(other Matcher) bool {
	return !slices.ContainsFunc(other, func(wanted Condition) bool {
		return !slices.ContainsFunc(m, func(c Condition) bool { return c.implies(wanted) })
	})
}

func (c Condition) implies(other Condition) bool {
	if c.Operator != other.Operator || c.Step != other.Step {
		return false
	}
	switch c.Operator {
	case opIn:
		return !slices.ContainsFunc(c.Values, func(v Value) bool { return !holdsValue(other.Values, v) })
	case opNot:
		return other.Inner.implies(c.Inner)
	case opLength:
		return c.Inner.implies(other.Inner)
	case opMin, opMax:
		if other.bounds(reading{value: c.Values[0]}, other.Values[0]) == yes {
			return true
		}
	}
	return equal(c.Values, other.Values)
}
