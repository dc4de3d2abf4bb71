package probe

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
)

const maxShrinkRuns = 80

var (
	letter = regexp.MustCompile(`\pL`)
	digit  = regexp.MustCompile(`\pN`)
	// protocolText is wording of HTTP's own, and so no part of a plan's secret.
	protocolText = regexp.MustCompile(`^(Bearer |Basic |Token |(application|text)/(json|plain|xml|x-www-form-urlencoded|merge-patch\+json|vnd\.api\+json)(; ?charset=utf-8)?)?$`)
)

// shrinker makes a failing plan smaller, and takes withheld values out of it.
type shrinker struct {
	*Session
	attempt
	kind Kind
	runs int
}

// reproduction is a script that ends with the step where an incident happened.
func (s *Session) reproduction(ctx context.Context, tried attempt, step int, kind Kind) string {
	k := shrinker{Session: s, attempt: tried, kind: kind}
	k.plan.Steps = slices.Clone(tried.plan.Steps[:step+1])
	k.plan.Steps[step].Extract = nil
	k.outcome.Steps = tried.outcome.Steps[:step+1]
	if kind == Crash {
		k.runs = maxShrinkRuns
	}
	for i := range k.plan.Steps {
		for _, found := range slices.Backward(k.ownSlots(i)) {
			if found.canHold(absent{}) && found.key != nil && found.key[0] != "Content-Type" {
				k.replace(ctx, i, found, absent{}, 1)
			}
		}
	}
	if !k.seed.withheld {
		return k.script(nil)
	}
	return k.script(k.conceal(ctx))
}

// ownSlots lists the values of a step that came from the seed.
func (k *shrinker) ownSlots(step int) []slot {
	return slices.DeleteFunc(slotsOf(k.plan.Steps[step].Request), func(found slot) bool {
		return step == len(k.seed.setup) && slices.ContainsFunc(k.changed, found.overlaps)
	})
}

// replace keeps a change if the plan goes the same way with it, every time.
func (k *shrinker) replace(ctx context.Context, step int, found slot, value plan.Value, times int) bool {
	candidate := k.plan
	candidate.Steps = slices.Clone(k.plan.Steps)
	candidate.Steps[step].Request = found.with(candidate.Steps[step].Request, value)
	for range times {
		if k.runs++; k.runs > maxShrinkRuns || !k.goesTheSameWay(candidate, plan.Run(ctx, k.App, candidate)) {
			return false
		}
	}
	k.plan = candidate
	return true
}

func (k *shrinker) goesTheSameWay(candidate plan.Plan, outcome plan.Outcome) bool {
	if !slices.EqualFunc(outcome.Steps, k.outcome.Steps, func(a, b plan.StepOutcome) bool { return worstStatus(a) == worstStatus(b) }) {
		return false
	}
	incident, found := k.incidentAt(candidate, outcome, len(outcome.Steps)-1)
	return found && incident.Kind == k.kind
}

func worstStatus(got plan.StepOutcome) int {
	return slices.MaxFunc(got.Replies, func(a, b plan.Reply) int { return a.Status - b.Status }).Status
}

// conceal swaps each value of a withheld plan for a neutral one. Those that the
// app insists on become inputs, and it says which slot each stands for.
func (k *shrinker) conceal(ctx context.Context) map[string]slot {
	concealed := map[string]slot{}
	inputs := map[string]plan.Value{}
	maps.Copy(inputs, k.plan.Inputs)
	k.plan.Inputs, k.outcome.Values = inputs, maps.Clone(k.outcome.Values)
	for i := range k.plan.Steps {
		for _, found := range k.ownSlots(i) {
			// Twice, since a value that must be unique works once.
			if !isWithheld(found.value) || slices.ContainsFunc(k.neutralValues(i, found), func(value plan.Value) bool {
				return value == found.value || k.replace(ctx, i, found, value, 2)
			}) {
				continue
			}
			name := fmt.Sprintf("_withheld%03d", len(concealed))
			concealed[name], inputs[name] = found, plan.Fill(found.value, k.outcome.Values)
			k.outcome.Values[name] = inputs[name]
			k.plan.Steps[i].Request = found.with(k.plan.Steps[i].Request, "{"+name+"}")
		}
	}
	return concealed
}

func isWithheld(value plan.Value) bool {
	switch value := value.(type) {
	case json.Number:
		return true
	case string:
		withheld := false
		plan.MapLiterals(value, func(literal string) string {
			withheld = withheld || !protocolText.MatchString(literal)
			return literal
		})
		return withheld
	}
	return false
}

func (k *shrinker) neutralValues(step int, found slot) []plan.Value {
	var values []plan.Value
	op := k.API.find(k.plan.Steps[step].Request.Method, k.outcome.Steps[step].Replies[0].Path)
	if step == len(k.seed.setup) {
		op = k.seed.op
	}
	if schema := op.schemaOf(found); schema != nil {
		values = append(limitsOf(schema), sample(schema, sampleDepth))
		slices.Reverse(values)
	}
	text, isText := found.value.(string)
	if !isText {
		return append(values, plan.Number(1), plan.Number(100))
	}
	if strings.Contains(text, "@") {
		values = append(values, formatSamples["email"])
	}
	sameShape := plan.MapLiterals(text, func(literal string) string {
		return digit.ReplaceAllString(letter.ReplaceAllString(literal, "a"), "1")
	})
	if len(plan.Names(text)) > 0 {
		return append(values, plan.MapLiterals(text, func(string) string { return "" }), sameShape)
	}
	return append(values, "a", "{unique}", sameShape)
}

func (k *shrinker) script(concealed map[string]slot) string {
	var lines []string
	for _, input := range k.plan.ShellInputs() {
		switch found, known := concealed[input.Name]; {
		case !k.seed.withheld:
			lines = append(lines, input.Variable+"="+plan.Quote(plan.Text(k.plan.Inputs[input.Name])))
		case known:
			lines = append(lines, fmt.Sprintf("# The plan's own value is withheld: set %s to a good one for %q.", input.Variable, found))
		default:
			lines = append(lines, "# Set "+input.Variable+" to a value that the app has given out, such as a record's id.")
		}
	}
	return strings.Join(append(lines, plan.Curl(k.App, k.Users, k.plan, k.outcome)), "\n")
}
