package round

import (
	"reflect"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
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

// withoutSecrets leaves unfrozen the commands and criteria that hold a secret: the
// ledger is published, and a masked command could not be run again. What is stored
// already stays, so that calling a part of it a secret does not undo it.
func withoutSecrets(promises, stored []contract.Frozen, masker *redact.Masker) []contract.Frozen {
	isStored := map[string]bool{}
	for _, promise := range stored {
		for _, text := range promise.Criteria {
			isStored[text] = true
		}
		for _, command := range promise.Commands {
			isStored[wholeText(command)] = true
		}
	}
	leaks := func(text string) bool { return !isStored[text] && masker.Mask(text) != text }
	promises = slices.Clone(promises)
	for i := range promises {
		promise := &promises[i]
		promise.Criteria = slices.DeleteFunc(slices.Clone(promise.Criteria), leaks)
		promise.Commands = slices.DeleteFunc(slices.Clone(promise.Commands), func(command contract.FrozenCommand) bool { return leaks(wholeText(command)) })
	}
	return promises
}

func wholeText(command contract.FrozenCommand) string {
	return strings.Join(command.Context, "\n") + "\n" + command.Text
}
