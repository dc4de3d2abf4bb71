package probe

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
)

const (
	sampleDepth = 4
	// longestText bounds a text that a schema's limits ask for.
	longestText = 100_000
)

var formatSamples = map[string]string{
	"date": "2020-01-02", "date-time": "2020-01-02T03:04:05Z", "time": "03:04:05Z", "email": "{unique}@example.com",
	"uuid": "00000000-0000-4000-8000-000000000001", "uri": "https://example.invalid/", "byte": "YQ==",
}

// flatten merges a schema's allOf parts and its first choice into one schema.
func flatten(ref *openapi3.SchemaRef, depth int) openapi3.Schema {
	if ref == nil || ref.Value == nil || depth < 0 {
		return openapi3.Schema{}
	}
	merged := *ref.Value
	choices := slices.Concat(merged.OneOf, merged.AnyOf)
	for _, part := range slices.Concat(merged.AllOf, choices[:min(len(choices), 1)]) {
		inner := flatten(part, depth-1)
		properties, required := openapi3.Schemas{}, slices.Concat(merged.Required, inner.Required)
		maps.Copy(properties, inner.Properties)
		maps.Copy(properties, merged.Properties)
		if merged.Type.IsEmpty() {
			merged = inner
		}
		merged.Properties, merged.Required = properties, required
	}
	return merged
}

// sample makes a value that the schema should accept.
func sample(ref *openapi3.SchemaRef, depth int) plan.Value {
	schema := flatten(ref, sampleDepth)
	for _, given := range slices.Concat([]any{schema.Const, schema.Example}, schema.Examples, schema.Enum, []any{schema.Default}) {
		if given != nil {
			return fromDocument(given)
		}
	}
	switch {
	case schema.Type.Includes(openapi3.TypeObject) || len(schema.Properties) > 0:
		object := map[string]plan.Value{}
		for name, property := range schema.Properties {
			// Optional fields of the body itself are sent too, so that they get probed.
			if depth > 0 && !flatten(property, sampleDepth).ReadOnly && (depth == sampleDepth || slices.Contains(schema.Required, name)) {
				object[name] = sample(property, depth-1)
			}
		}
		return object
	case schema.Type.Includes(openapi3.TypeArray):
		if depth == 0 {
			return []plan.Value{}
		}
		return slices.Repeat([]plan.Value{sample(schema.Items, depth-1)}, int(min(max(schema.MinItems, 1), 5)))
	case schema.Type.Includes(openapi3.TypeInteger), schema.Type.Includes(openapi3.TypeNumber):
		return sampleNumber(schema)
	case schema.Type.Includes(openapi3.TypeBoolean):
		return true
	case formatSamples[schema.Format] != "":
		return formatSamples[schema.Format]
	}
	return filler(max(schema.MinLength, 1))
}

func sampleNumber(schema openapi3.Schema) plan.Value {
	candidates := []float64{1}
	for _, limit := range numberLimits(schema) {
		candidates = append(candidates, limit, limit+1, limit-1, limit/2)
	}
	return number(candidates[max(slices.IndexFunc(candidates, schema.IsMatchingJSONNumber), 0)])
}

func numberLimits(schema openapi3.Schema) []float64 {
	var limits []float64
	for _, limit := range []*float64{schema.Min, schema.Max, schema.ExclusiveMin.Value, schema.ExclusiveMax.Value} {
		if limit != nil && !math.IsInf(*limit, 0) && !math.IsNaN(*limit) {
			limits = append(limits, *limit)
		}
	}
	return limits
}

// limitsOf lists the values on and beside a schema's limits.
func limitsOf(ref *openapi3.SchemaRef) []plan.Value {
	schema := flatten(ref, sampleDepth)
	var edges []plan.Value
	for _, limit := range numberLimits(schema) {
		edges = append(edges, number(limit), number(limit-1), number(limit+1))
	}
	if schema.MinLength > 0 {
		edges = append(edges, filler(schema.MinLength), filler(schema.MinLength-1))
	}
	if schema.MaxLength != nil {
		edges = append(edges, filler(*schema.MaxLength), filler(*schema.MaxLength+1))
	}
	for _, choice := range schema.Enum {
		edges = append(edges, fromDocument(choice))
	}
	return edges
}

// fromDocument converts a value of the document, and keeps its braces literal.
func fromDocument(given any) plan.Value {
	encoded, _ := json.Marshal(given) // The document was read from JSON.
	value, _ := plan.DecodeJSON(encoded)
	return plan.Literal(value)
}

func number(value float64) plan.Value { return json.Number(strconv.FormatFloat(value, 'f', -1, 64)) }

func filler(length uint64) string { return strings.Repeat("a", int(min(length, longestText))) }
