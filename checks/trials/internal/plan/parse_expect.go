package plan

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

var (
	operators   = []string{"equals", "in", "not", "min", "max", "exists", "contains", "matches", "length", "same_as"}
	statusClass = regexp.MustCompile(`^[1-5][xX][xX]$`)
)

func (p *parser) expectations(node *yaml.Node, step *Step) error {
	fields, err := Fields(node, "expect", "status", "headers", "json", "body", "same_as", "count")
	if err != nil {
		return err
	}
	add := func(subject Subject, node *yaml.Node) error {
		if node == nil {
			return nil
		}
		matcher, err := p.matcher(node, subject.Part)
		step.Expect = append(step.Expect, Assertion{subject, matcher})
		return err
	}
	err = cmp.Or(
		add(Subject{Part: partStatus}, fields["status"]),
		eachPair(fields["headers"], "headers", func(key, value *yaml.Node) error { return add(headerSubject(key.Value), value) }),
		eachPair(fields["json"], "json", func(key, value *yaml.Node) error {
			subject, err := p.jsonSubject(key, key.Value)
			return cmp.Or(err, add(subject, value))
		}),
		add(Subject{Part: partBody}, fields["body"]),
	)
	if same := fields["same_as"]; err == nil && same != nil {
		var condition Condition
		condition, err = p.condition(opSameAs, same, partBody)
		step.Expect = append(step.Expect, Assertion{Subject{Part: partBody}, Matcher{condition}})
	}
	if err == nil && step.times() == 1 && slices.ContainsFunc(step.Expect, func(a Assertion) bool { return a.Matcher.refersTo(len(p.steps)) }) {
		return Fault(node, "same_as compares the step's only reply with itself; name an earlier step")
	}
	if count := fields["count"]; err == nil && count != nil {
		if len(step.Expect) == 0 {
			return Fault(count, "count needs another assertion beside it, which says what to count")
		}
		step.Count, err = p.matcher(count, partHeader)
	}
	return err
}

func (m Matcher) refersTo(step int) bool {
	return slices.ContainsFunc(m, func(c Condition) bool { return c.Operator == opSameAs && c.Step == step || c.Inner.refersTo(step) })
}

// matcher reads a set of conditions, or else a plain value. A list gives the
// values allowed, except in JSON, where it is a value itself.
func (p *parser) matcher(node *yaml.Node, of part) (Matcher, error) {
	isJSON := of == partJSON || of == partBody
	switch {
	case of == partStatus && statusClass.MatchString(node.Value):
		low := 100 * int(node.Value[0]-'0')
		return Matcher{{Operator: opMin, Values: []Value{Number(low)}}, {Operator: opMax, Values: []Value{Number(low + 99)}}}, nil
	case node.Kind == yaml.SequenceNode && !isJSON:
		condition, err := p.condition(opIn, node, of)
		return Matcher{condition}, err
	case node.Kind != yaml.MappingNode, isBarePlaceholder(node), isJSON && !hasOperator(node):
		condition, err := p.condition(opEquals, node, of)
		return Matcher{condition}, err
	}
	fields, err := Fields(node, "a condition (put an object to compare with under equals)", operators...)
	if err == nil && len(fields) == 0 {
		err = Fault(node, "the condition is empty, so it asserts nothing")
	}
	var matcher Matcher
	for _, name := range operators {
		if fields[name] != nil && err == nil {
			var condition Condition
			condition, err = p.condition(operator(name), fields[name], of)
			matcher = append(matcher, condition)
		}
	}
	return matcher, err
}

func hasOperator(mapping *yaml.Node) bool {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if slices.Contains(operators, pair[0].Value) {
			return true
		}
	}
	return false
}

func (p *parser) condition(op operator, node *yaml.Node, of part) (condition Condition, err error) {
	condition.Operator = op
	switch {
	case op == opNot && node.Kind == yaml.SequenceNode && len(node.Content) > 0:
		inner, err := p.condition(opIn, node, of)
		return Condition{Operator: op, Inner: Matcher{inner}}, err
	case op == opNot:
		condition.Inner, err = p.matcher(node, of)
		return condition, err
	case op == opLength:
		condition.Inner, err = p.matcher(node, partHeader)
		return condition, err
	case op == opSameAs:
		condition.Step, err = p.stepIndex(node)
		return condition, err
	}
	value, err := toValue(node)
	if err != nil {
		return condition, err
	}
	condition.Values = []Value{value}
	if list, isList := value.([]Value); op == opIn && isList {
		condition.Values = list
	}
	if problem := condition.problem(of); problem != "" {
		return condition, Fault(node, "%s", problem)
	}
	if op == opEquals {
		condition.Operator = opIn
	}
	if op == opMatches {
		return condition, nil
	}
	return condition, p.checkNames(node, Names(value))
}

// problem says why a condition with values could never be tested, if so.
func (c Condition) problem(of part) string {
	if len(c.Values) == 0 {
		return "the list is empty"
	}
	_, isBool := c.Values[0].(bool)
	_, isNumber := c.Values[0].(json.Number)
	switch c.Operator {
	case opExists:
		if !isBool || of == partStatus || of == partBody {
			return "exists must be true or false, and applies to a header or a JSON path"
		}
	case opMin, opMax:
		if !isNumber && len(Names(c.Values[0])) == 0 {
			return "min and max need a number"
		}
	case opMatches:
		if _, err := regexp.Compile(Text(c.Values[0])); err != nil {
			return "matches needs a regular expression in RE2 syntax"
		}
	case opIn, opEquals:
		if of == partStatus && slices.ContainsFunc(c.Values, isNotAStatus) {
			return "a status must be a number from 100 to 599, or on its own a class such as 4xx"
		}
	}
	return ""
}

func isNotAStatus(value Value) bool {
	status, err := strconv.Atoi(Text(value))
	return err != nil || status < 100 || status > 599
}

// stepIndex finds a step by its name, its number or the word "previous".
func (p *parser) stepIndex(node *yaml.Node) (int, error) {
	index, named := p.stepNames[node.Value]
	if !named {
		number, _ := strconv.Atoi(node.Value)
		if index = number - 1; strings.EqualFold(node.Value, "previous") {
			index = len(p.steps) - 1
		}
	}
	if index < 0 || index > len(p.steps) {
		return 0, Fault(node, "same_as must give the name or number of an earlier step, or the word previous")
	}
	return index, nil
}
