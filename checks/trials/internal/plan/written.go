package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"
)

// Written is a step as an agent writes it. Its tags are the schema that agents get.
type Written struct {
	Name     string            `json:"name,omitempty" jsonschema:"a name for same_as to refer to"`
	User     string            `json:"user,omitempty" jsonschema:"one of the listed users; leave it out for no identity"`
	Request  *WrittenRequest   `json:"request,omitempty" jsonschema:"needed unless parallel is a list of steps"`
	Repeat   int               `json:"repeat,omitempty" jsonschema:"send the request this many times, up to 50"`
	Parallel Value             `json:"parallel,omitempty" jsonschema:"true sends the repeats at once; a list of steps, in a step with no other key, sends those at once"`
	Extract  map[string]string `json:"extract,omitempty" jsonschema:"a name for a JSON path such as id, or for header:Location; later steps use it as {name}"`
	Expect   map[string]Value  `json:"expect,omitempty" jsonschema:"assertions under status, headers, json, body, same_as and count"`
}

// WrittenRequest is the request of a Written step.
type WrittenRequest struct {
	Method          string            `json:"method,omitempty" jsonschema:"GET if left out"`
	Path            string            `json:"path" jsonschema:"a path on the app that starts with one slash, perhaps with a query"`
	Headers         map[string]string `json:"headers,omitempty"`
	Body            Value             `json:"body,omitempty" jsonschema:"text is sent as it is, and anything else as JSON"`
	FollowRedirects *bool             `json:"follow_redirects,omitempty"`
}

// UnmarshalJSON keeps large numbers exact, and refuses a misspelt key, which
// could silently drop an assertion.
func (w *Written) UnmarshalJSON(text []byte) error {
	type fields Written
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	return decoder.Decode((*fields)(w))
}

// Compile reads written steps by the rules of a trial file.
func Compile(steps []Written) (Plan, error) {
	node, err := Node(steps)
	var compiled Plan
	if err == nil {
		compiled, err = Parse(node)
	}
	if fault, ok := errors.AsType[*SyntaxError](err); ok {
		return Plan{}, fmt.Errorf("step %d: %s", fault.Line, fault.Message)
	}
	return compiled, err
}

// Node is the steps as they stand in a trial file. A node's line is its step's number.
func Node(steps []Written) (*yaml.Node, error) {
	lines := make([]string, len(steps))
	for i, step := range steps {
		encoded, err := json.Marshal(step)
		if err != nil {
			return nil, err
		}
		lines[i] = string(encoded)
	}
	list, err := ReadDocument([]byte("[" + strings.Join(lines, ",\n ") + "]"))
	if err != nil {
		return nil, err
	}
	unquote(list)
	list.Style = 0
	for _, step := range list.Content {
		step.Style = 0
	}
	return list, nil
}

// unquote leaves it to the encoder to quote the texts that need it.
func unquote(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode && !strings.Contains(node.Value, "\n") {
		node.Style = 0
	}
	for _, child := range node.Content {
		unquote(child)
	}
}
