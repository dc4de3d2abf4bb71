package setup

import (
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/agent"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

const schemaDialect = "https://json-schema.org/draft/2020-12/schema"

// ReportSchema describes report.json. Later releases may add fields.
func ReportSchema() (*jsonschema.Schema, error) {
	schema, err := jsonschema.For[gate.Report](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[gate.Verdict]():  oneOf(gate.VerdictPass, gate.VerdictConditional, gate.VerdictFail, gate.VerdictNotJudged),
		reflect.TypeFor[gate.RunState](): oneOf(gate.StateActive, gate.StateComplete, gate.StateBlocked, gate.StateBudgetExhausted, gate.StateCancelled),
		reflect.TypeFor[gate.Status]():   oneOf(gate.StatusPass, gate.StatusFail, gate.StatusNotJudged, gate.StatusNotApplicable),
		reflect.TypeFor[gate.Severity](): oneOf(gate.P0, gate.P1, gate.P2, gate.P3),
	}})
	if err != nil {
		return nil, err
	}
	agent.AllowOtherFields(schema)
	schema.Schema, schema.Title = schemaDialect, "Gauntlet report"
	return schema, nil
}

// SettingsSchema describes a contract's yaml block, from the tags that its
// parser reads.
func SettingsSchema() *jsonschema.Schema {
	schema := settingSchema(reflect.TypeFor[contract.Settings](), "")
	schema.Schema, schema.Title = schemaDialect, "Gauntlet contract settings"
	var configurable []string
	for _, rule := range checks.Rules() {
		if rule.Configurable {
			configurable = append(configurable, rule.ID)
		}
	}
	schema.Properties["rules"].PropertyNames = oneOf(configurable...)
	return schema
}

func settingSchema(setting reflect.Type, tag reflect.StructTag) *jsonschema.Schema {
	switch kind := setting.Kind(); {
	case setting == reflect.TypeFor[time.Duration]():
		return &jsonschema.Schema{Types: []string{"string", "integer"}, Examples: []any{"90s", "20m"}}
	case kind == reflect.Struct:
		return sectionSchema(setting)
	case kind == reflect.Pointer:
		return settingSchema(setting.Elem(), tag)
	case kind == reflect.Map:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: settingSchema(setting.Elem(), tag)}
	case kind == reflect.Slice:
		// One value stands for a list of one.
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Type: "array", Items: settingSchema(setting.Elem(), tag)}, settingSchema(setting.Elem(), tag)}}
	case kind == reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case kind == reflect.Float64:
		return &jsonschema.Schema{Type: "number"}
	case kind != reflect.String:
		return &jsonschema.Schema{Type: "integer"}
	case tag.Get("stricter") == "levels":
		return oneOf(gate.Off, gate.Warn, gate.Block)
	case strings.Contains(tag.Get("stricter"), ","):
		return oneOf(strings.Split(tag.Get("stricter"), ",")...)
	default:
		return &jsonschema.Schema{Type: "string"}
	}
}

func sectionSchema(section reflect.Type) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}, AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}}}
	for _, field := range reflect.VisibleFields(section) {
		name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if name == "" || name == "-" {
			continue
		}
		property := settingSchema(field.Type, field.Tag)
		if fallback := field.Tag.Get("default"); json.Valid([]byte(fallback)) {
			property.Default = json.RawMessage(fallback)
		} else if fallback != "" {
			property.Description = "Default: " + fallback
		}
		schema.Properties[name] = property
	}
	return schema
}

func oneOf[T ~string](values ...T) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, value := range values {
		schema.Enum = append(schema.Enum, string(value))
	}
	return schema
}
