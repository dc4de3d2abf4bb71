package datafile

import (
	"bytes"
	"encoding/json"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (t *text) json() *tree.Node {
	if !json.Valid(t.content) {
		return nil
	}
	tokens := json.NewDecoder(bytes.NewReader(t.content))
	tokens.UseNumber()
	return t.jsonValue(tokens, 0)
}

func (t *text) jsonValue(tokens *json.Decoder, depth int) *tree.Node {
	start := int(tokens.InputOffset())
	token, err := tokens.Token()
	if err != nil || !t.admits(depth) {
		return nil
	}
	lowered := tree.Nil()
	switch token := token.(type) {
	case string:
		lowered = tree.String(token)
	case json.Number:
		lowered = tree.Number(token.String())
	case bool:
		lowered = tree.Bool(token)
	case json.Delim:
		if lowered = t.jsonParts(tokens, token == '{', depth+1); lowered == nil {
			return nil
		}
	}
	return lowered.At(t.span(start, int(tokens.InputOffset())))
}

func (t *text) jsonParts(tokens *json.Decoder, keyed bool, depth int) *tree.Node {
	var parts []*tree.Node
	for tokens.More() {
		part := t.jsonValue(tokens, depth)
		if part != nil && keyed {
			part = tree.Pair(part, t.jsonValue(tokens, depth)).At(t.span(int(part.Start), int(tokens.InputOffset())))
		}
		if part == nil {
			return nil
		}
		parts = append(parts, part)
	}
	if _, err := tokens.Token(); err != nil {
		return nil
	}
	if keyed {
		return record(parts)
	}
	return tree.List(parts...)
}
