package contract

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
)

// Weakening is one change of a setting that is not known to be as strict.
type Weakening struct {
	// Key names the setting, as in "web.paths" or "rules.suppression".
	Key string
	// Before and After are the values, or the one item of a list that went or
	// came. Either is "" where there was none.
	Before, After string
	// StandingOnly says that the setting keeps its value until the change is
	// merged, even if the weakening is accepted.
	StandingOnly bool
}

// Reconcile returns the stricter of two settings, field by field. It calls
// accept for each weakening, in a fixed order; one that is accepted takes
// effect. The rules give the level of a rule that `rules:` does not name.
func Reconcile(before, after Settings, rules []gate.Rule, accept func(Weakening) bool) Settings {
	r := reconciler{rules: rules, accept: accept}
	return r.merge(reflect.ValueOf(before), reflect.ValueOf(after)).Interface().(Settings)
}

// A reconciler is positioned at one setting.
type reconciler struct {
	rules        []gate.Rule
	accept       func(Weakening) bool
	key          string
	stricter     direction
	standingOnly bool
}

func (r reconciler) at(name string) reconciler {
	r.key = joinKey(r.key, name)
	return r
}

func (r reconciler) accepts(before, after string) bool {
	return r.accept(Weakening{Key: r.key, Before: before, After: after, StandingOnly: r.standingOnly})
}

// choose returns after if it is as strict as before, or accepted.
func (r reconciler) choose(before, after reflect.Value, asStrict bool) reflect.Value {
	if asStrict || r.accepts(show(before), show(after)) {
		return after
	}
	return before
}

func (r reconciler) merge(before, after reflect.Value) reflect.Value {
	if r.stricter == stricterFree || reflect.DeepEqual(before.Interface(), after.Interface()) {
		return after
	}
	switch before.Kind() {
	case reflect.Struct:
		if len(fieldsOf(before.Type())) > 0 {
			return r.mergeStruct(before, after)
		}
	case reflect.Map:
		return r.mergeMap(before, after)
	case reflect.Slice:
		return r.mergeList(before, after)
	case reflect.Pointer:
		return r.mergePointer(before, after)
	}
	return r.choose(before, after, r.tightens(before, after))
}

func (r reconciler) mergeStruct(before, after reflect.Value) reflect.Value {
	// Without a target the section's checks do not apply, so any version that
	// has one asks for more, and losing it is a single weakening.
	type targeted interface{ HasTarget() bool }
	if was, ok := before.Interface().(targeted); ok && (!was.HasTarget() || !after.Interface().(targeted).HasTarget()) {
		if was.HasTarget() && !r.accepts(show(before), show(after)) {
			return before
		}
		ask := r.accept
		r.accept = func(w Weakening) bool { return !w.StandingOnly || ask(w) }
	}
	merged := reflect.New(before.Type()).Elem()
	merged.Set(before)
	for _, f := range fieldsOf(before.Type()) {
		inner := r.at(f.name)
		inner.stricter, inner.standingOnly = f.stricter, r.standingOnly || f.standingOnly
		if value := inner.merge(before.FieldByIndex(f.index), after.FieldByIndex(f.index)); !f.standingOnly {
			merged.FieldByIndex(f.index).Set(value)
		}
	}
	return merged
}

func (r reconciler) mergePointer(before, after reflect.Value) reflect.Value {
	inner := before.Type().Elem()
	if (before.IsNil() || after.IsNil()) && inner.Kind() != reflect.Bool && (inner.Kind() != reflect.Struct || r.stricter != "") {
		// An unset limit is no limit, whichever way the limit points.
		return r.choose(before, after, before.IsNil() && (r.stricter == stricterMore || r.stricter == stricterLess))
	}
	valueOf := func(pointer reflect.Value) reflect.Value {
		if pointer.IsNil() {
			return defaultOf(inner)
		}
		return pointer.Elem()
	}
	merged := reflect.New(inner)
	merged.Elem().Set(r.merge(valueOf(before), valueOf(after)))
	return merged
}

func (r reconciler) mergeList(before, after reflect.Value) reflect.Value {
	if r.stricter == stricterWider {
		return r.choose(before, after, after.Interface().(Paths).Covers(before.Interface().(Paths)))
	}
	if r.stricter != stricterMore && r.stricter != stricterLess {
		return r.choose(before, after, before.Len()+after.Len() == 0)
	}
	merged := reflect.Zero(before.Type())
	for _, item := range before.Seq2() {
		if hasItem(after, item) || (r.stricter == stricterMore && !r.accepts(show(item), "")) {
			merged = reflect.Append(merged, item)
		}
	}
	for _, item := range after.Seq2() {
		if !hasItem(before, item) && !hasItem(merged, item) && (r.stricter == stricterMore || r.accepts("", show(item))) {
			merged = reflect.Append(merged, item)
		}
	}
	return merged
}

func (r reconciler) mergeMap(before, after reflect.Value) reflect.Value {
	names := map[string]reflect.Value{}
	for _, name := range slices.Concat(before.MapKeys(), after.MapKeys()) {
		names[show(name)] = name
	}
	merged := reflect.MakeMap(before.Type())
	for _, name := range slices.Sorted(maps.Keys(names)) {
		merged.SetMapIndex(names[name], r.at(name).mergeEntry(name, before.MapIndex(names[name]), after.MapIndex(names[name])))
	}
	if merged.Len() == 0 {
		return reflect.Zero(before.Type())
	}
	return merged
}

// mergeEntry takes and returns the invalid Value for an entry that is absent.
func (r reconciler) mergeEntry(name string, before, after reflect.Value) reflect.Value {
	switch {
	case r.stricter == stricterLevels:
		was, is := reflect.ValueOf(r.levelOf(name, before)), reflect.ValueOf(r.levelOf(name, after))
		if r.tightens(was, is) || r.accepts(show(was), show(is)) {
			return after
		}
		return before
	case !before.IsValid():
		return r.choose(before, after, r.stricter == stricterMore)
	case !after.IsValid():
		return r.choose(before, after, r.stricter == stricterLess)
	default:
		return r.merge(before, after)
	}
}

func (r reconciler) levelOf(name string, stated reflect.Value) gate.Level {
	if stated.IsValid() {
		return gate.Level(stated.String())
	}
	if at := slices.IndexFunc(r.rules, func(rule gate.Rule) bool { return rule.ID == name }); at >= 0 {
		return r.rules[at].Default
	}
	return gate.Block
}

// tightens compares two single values.
func (r reconciler) tightens(before, after reflect.Value) bool {
	if choices := r.stricter.choices(); choices != nil {
		return slices.Index(choices, show(after)) >= slices.Index(choices, show(before))
	}
	var grows bool
	switch {
	case before.CanInt():
		grows = after.Int() > before.Int()
	case before.CanUint():
		grows = after.Uint() > before.Uint()
	case before.CanFloat():
		grows = after.Float() > before.Float()
	case before.IsZero() || after.IsZero():
		grows = before.IsZero()
	default:
		return false
	}
	return (grows && r.stricter == stricterMore) || (!grows && r.stricter == stricterLess)
}

// show writes a value on one line, much as YAML would, leaving out defaults.
func show(value reflect.Value) string {
	var parts []string
	switch value.Kind() {
	case reflect.Invalid:
		return ""
	case reflect.Pointer:
		return show(value.Elem())
	case reflect.Slice:
		for _, item := range value.Seq2() {
			parts = append(parts, show(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case reflect.Map:
		for name, item := range value.Seq2() {
			parts = append(parts, show(name)+": "+show(item))
		}
		slices.Sort(parts)
	case reflect.Struct:
		defaults := defaultOf(value.Type())
		for _, f := range fieldsOf(value.Type()) {
			if text := show(value.FieldByIndex(f.index)); text != show(defaults.FieldByIndex(f.index)) {
				parts = append(parts, f.name+": "+cmp.Or(text, `""`))
			}
		}
	default:
		return fmt.Sprint(value.Interface())
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
