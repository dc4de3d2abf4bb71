package round

import (
	"reflect"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/redact"
)

// maskReport hides known secrets in every text of a report, in place. Walking
// the value, and not a list of fields, keeps a field added later from leaking.
// Findings get their ids first, so that an id does not depend on which secrets
// a machine happens to hold.
func maskReport(report *gate.Report, masker *redact.Masker) {
	for i, result := range report.Checks {
		report.Checks[i].Findings = gate.Identify(result.Findings)
	}
	maskValue(reflect.ValueOf(report), masker)
}

func maskValue(value reflect.Value, masker *redact.Masker) {
	switch value.Kind() {
	case reflect.String:
		// Named string types are our own vocabulary.
		if value.CanSet() && value.Type() == reflect.TypeFor[string]() {
			value.SetString(masker.Mask(value.String()))
		}
	case reflect.Pointer:
		maskValue(value.Elem(), masker)
	case reflect.Slice:
		for i := range value.Len() {
			maskValue(value.Index(i), masker)
		}
	case reflect.Struct:
		for field, inner := range value.Fields() {
			// A password such as "skipped" must not turn a rule into an unknown one.
			if field.Name != "ID" && field.Name != "Rule" {
				maskValue(inner, masker)
			}
		}
	}
}
