package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// ErrNoUsableAnswer is in an error of Ask's that may quote the agent's answer.
var ErrNoUsableAnswer = errors.New("twice gave no usable answer")

// Ask gives the agent a prompt, followed by the JSON Schema of T, and returns
// its answer. A field is optional if it is tagged omitempty, and fields that T
// lacks are ignored. check, if not nil, adds rules that the schema cannot
// state. After a bad answer or a crash a fresh process is asked once more.
func Ask[T any](ctx context.Context, a Agent, call Call, check func(T) error) (answer T, err error) {
	schema, shown, err := schemaOf[T]()
	if err != nil {
		return answer, err
	}
	question := call.Prompt + "\n\nEnd your reply with one JSON object that meets this JSON Schema:\n" + shown + "\n"
	call.Prompt = question
	for range 2 {
		var printed string
		if printed, err = a.Tell(ctx, call); err != nil {
			if _, crashed := errors.AsType[*exitError](err); crashed {
				continue
			}
			return answer, err
		}
		if answer, err = readAnswer[T](printed, schema); err == nil && check != nil {
			err = check(answer)
		}
		if err == nil {
			return answer, nil
		}
		call.Prompt = question + "\nAn earlier reply to this prompt was refused: " + err.Error() + "\n"
		err = fmt.Errorf("the %s %w (%w); it must print JSON that meets the schema in its prompt", a.Role, ErrNoUsableAnswer, err)
	}
	return *new(T), err
}

func schemaOf[T any]() (resolved *jsonschema.Resolved, shown string, err error) {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		return nil, "", err
	}
	AllowOtherFields(schema)
	encoded, err := json.Marshal(schema)
	if err != nil {
		return nil, "", err
	}
	resolved, err = schema.Resolve(nil)
	return resolved, string(encoded), err
}

// AllowOtherFields lets the objects of a schema have fields that it does not name.
func AllowOtherFields(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if schema.Properties != nil {
		schema.AdditionalProperties = nil
	}
	AllowOtherFields(schema.Items)
	for _, property := range schema.Properties {
		AllowOtherFields(property)
	}
}

func readAnswer[T any](printed string, schema *jsonschema.Resolved) (answer T, err error) {
	object := lastObject(printed)
	if object == nil {
		return answer, errors.New("the reply holds no JSON object")
	}
	var untyped any // The validator takes only this form.
	if err := json.Unmarshal(object, &untyped); err != nil {
		return answer, err
	}
	if err := schema.Validate(untyped); err != nil {
		return answer, err
	}
	err = json.Unmarshal(object, &answer)
	return answer, err
}

// maxSearched bounds the bytes read in looking for an object, which unclosed
// braces would otherwise make quadratic.
const maxSearched = 16 * maxAnswer

// lastObject finds the last JSON object in text. Models put prose and code
// fences around it, and an earlier object may be one that they quote.
func lastObject(text string) (last json.RawMessage) {
	for searched := 0; searched < maxSearched; {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			return last
		}
		rest := strings.NewReader(text[start:])
		decoder := json.NewDecoder(rest)
		var object json.RawMessage
		used := 1
		if decoder.Decode(&object) == nil {
			last, used = object, int(decoder.InputOffset())
		}
		searched += int(rest.Size()) - rest.Len()
		text = text[start+used:]
	}
	return nil
}
