package probe

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
)

const copiesAtOnce = 4

var (
	edgeNumbers = []plan.Value{
		json.Number("0"), json.Number("-1"), json.Number("0.5"), json.Number("2147483647"), json.Number("2147483648"),
		json.Number("9007199254740993"), json.Number("9223372036854775807"), json.Number("1e308"),
	}
	edgeTexts  = []plan.Value{"", " ", filler(256), filler(5000), "é漢😀", "a\x00", `'"\`, "%"}
	wrongTypes = []plan.Value{nil, true, json.Number("1"), "a", []plan.Value{}, map[string]plan.Value{}}
	extremes   = []plan.Value{
		json.Number("-2147483649"), json.Number("-9223372036854775808"), json.Number("1e-308"), filler(longestText),
		[]plan.Value{nil}, []plan.Value{[]plan.Value{map[string]plan.Value{"a": nil}}},
	}
)

// probe is a seed with its target changed.
type probe struct {
	seed   *Seed
	target plan.Step
	// changed lists the slots whose values are the probe's own.
	changed []slot
	// how completes "the request was sent".
	how string
	// malformed says that a careful app would refuse the request.
	malformed bool
	// varied marks a probe that has more than one change.
	varied bool
}

func (s *Seed) plain() probe { return probe{seed: s, target: s.target, how: "with ordinary values"} }

func (p probe) and(how string) probe {
	if p.how == p.seed.plain().how {
		p.how = how
	} else {
		p.how, p.varied = p.how+" and "+how, true
	}
	return p
}

func (p probe) setting(s slot, value plan.Value) probe {
	s.value = value
	p.target.Request, p.changed = s.with(p.target.Request, value), append(slices.Clone(p.changed), s)
	if value == (absent{}) {
		return p.and("without " + s.String())
	}
	if text, ok := value.(string); ok && len(text) > 20 {
		return p.and(fmt.Sprintf("with %d characters in %s", len(text), s))
	}
	encoded, _ := json.Marshal(value) // Every Value can be encoded.
	return p.and(fmt.Sprintf("with %s in %s", encoded, s))
}

func (p probe) as(user string) probe {
	p.target.User = user
	if user != plan.Nobody {
		return p.and("as another user")
	}
	p.target.Request.Headers = maps.Clone(p.target.Request.Headers)
	maps.DeleteFunc(p.target.Request.Headers, func(name, _ string) bool { return name != "Content-Type" && name != "Accept" })
	return p.and("with no identity")
}

func (p probe) repeated(times int, atOnce bool) probe {
	p.target.Repeat, p.target.Parallel = times, atOnce
	if atOnce {
		return p.and(fmt.Sprintf("%d times at once", times))
	}
	return p.and(fmt.Sprintf("%d times", times))
}

// canHold leaves out values that would make the request another one, such as a
// DELETE of the whole collection, or that HTTP cannot carry.
func (s slot) canHold(value plan.Value) bool {
	if s.place == inBody {
		return len(s.key) > 0 || value != nil
	}
	switch value := value.(type) {
	case absent:
		return s.place != inPath
	case json.Number:
		return true
	case string:
		return len(value) <= 5000 && (s.place != inPath || strings.TrimSpace(value) != "") && (s.place != inHeader || !strings.Contains(value, "\x00"))
	}
	return false
}

func (p probe) settingEach(s slot, values []plan.Value) []probe {
	var probes []probe
	for _, value := range values {
		if s.canHold(value) {
			probes = append(probes, p.setting(s, value))
		}
	}
	return probes
}

// boundaryProbes put edge values in each slot, and leave each out.
func (s *Seed) boundaryProbes(random *rand.Rand) []probe {
	var probes []probe
	for _, found := range s.slots() {
		edges := append(limitsOf(s.op.schemaOf(found)), absent{})
		switch value := s.valueOf(found).(type) {
		case json.Number:
			edges = append(slices.Concat(edges, edgeNumbers), plan.Number(random.IntN(1_000_000)))
		case string:
			edges = append(slices.Concat(edges, edgeTexts), filler(2+random.Uint64N(1000)))
		case bool:
			edges = append(edges, !value)
		case []plan.Value:
			edges = append(edges, []plan.Value{})
		case map[string]plan.Value:
			edges = append(edges, map[string]plan.Value{})
		}
		probes = append(probes, s.plain().settingEach(found, edges)...)
	}
	return probes
}

// valueOf is a slot's value as the app sees it: a placeholder is filled in, and
// digits outside the body are a number.
func (s *Seed) valueOf(found slot) plan.Value {
	value := found.value
	if names := plan.Names(value); len(names) == 1 && value == "{"+names[0]+"}" && s.standIns[names[0]] != nil {
		value = s.standIns[names[0]]
	}
	if decoded, _ := plan.DecodeJSON([]byte(plan.Text(value))); found.place != inBody {
		if _, isNumber := decoded.(json.Number); isNumber {
			return decoded
		}
	}
	return value
}

// misuseProbes change who sends the request, how often, and its values' types.
func (s *Seed) misuseProbes(users []string) []probe {
	probes := s.plain().asOthers(users)
	if s.target.Request.Method != http.MethodGet {
		probes = append(probes, s.plain().repeated(2, false), s.plain().repeated(copiesAtOnce, true))
	}
	for _, found := range s.slots() {
		kind := fmt.Sprintf("%T", s.valueOf(found))
		others := slices.DeleteFunc(slices.Clone(wrongTypes), func(value plan.Value) bool { return fmt.Sprintf("%T", value) == kind })
		base := s.plain()
		base.malformed = found.place == inBody
		if found.place == inBody && len(found.key) == 0 {
			probes = append(probes, base.setting(slot{inHeader, []string{"Content-Type"}, nil}, "text/plain"))
			if base.target.Request.Headers["Content-Type"] == "" {
				base.target.Request = slot{inHeader, []string{"Content-Type"}, nil}.with(base.target.Request, "application/json")
			}
			others = []plan.Value{`{"a":`, "null", []plan.Value{}, json.Number("1")}
		}
		probes = append(probes, base.settingEach(found, others)...)
	}
	return probes
}

func (p probe) asOthers(users []string) []probe {
	probes := []probe{p.as(plan.Nobody)}
	if at := slices.IndexFunc(users, func(user string) bool { return user != p.target.User }); at >= 0 {
		probes = append(probes, p.as(users[at]))
	}
	return probes
}

// variations press on a probe that failed, or that the app should have refused.
func (p probe) variations(users []string, suspects []probe) []probe {
	var probes []probe
	if p.target.User == p.seed.target.User {
		probes = p.asOthers(users)
	}
	if p.target.Repeat == 0 {
		probes = append(probes, p.repeated(copiesAtOnce, true))
	}
	if len(p.changed) == 0 {
		return probes
	}
	if p.changed[0].key != nil {
		probes = append(probes, p.seed.plain().settingEach(p.changed[0], extremes)...)
	}
	for _, other := range suspects {
		if other.seed == p.seed && len(other.changed) > 0 && !other.changed[0].overlaps(p.changed[0]) {
			return append(probes, p.setting(other.changed[0], other.changed[0].value))
		}
	}
	return probes
}
