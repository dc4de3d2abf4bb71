package probe

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
)

const readsPerSeed = 2

// Seed is a request for probes to vary.
type Seed struct {
	// setup makes what target needs.
	setup  []plan.Step
	target plan.Step
	// reads show what target stored.
	reads []plan.Step
	// standIns replace what setup extracts, if it cannot be run again.
	standIns map[string]plan.Value
	op       *operation
	// shape is the same for seeds that would give the same probes.
	shape    string
	withheld bool
	// refused marks a request that the app did not accept as the plan sent it.
	refused bool
}

// SeedsFrom finds the requests worth varying in a withheld plan that was run.
func (api *API) SeedsFrom(p plan.Plan, outcome plan.Outcome) []Seed {
	var seeds []Seed
	for i, got := range outcome.Steps {
		reply := got.Replies[0]
		seed := Seed{
			target: bare(p.Steps[i]), standIns: outcome.Values, withheld: true, refused: !reply.Succeeded(),
			op: api.find(p.Steps[i].Request.Method, reply.Path), shape: api.Endpoint(p.Steps[i], reply),
		}
		for _, s := range slotsOf(seed.target.Request) {
			seed.shape += " " + s.String()
		}
		seed.setup = setupFor(seed.target, p.Steps[:i], outcome.Steps)
		switch reply.Status {
		case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed:
			// Probes would be turned away too, unless sent by whoever made the record.
			if len(seed.setup) == 0 || seed.setup[len(seed.setup)-1].User == seed.target.User {
				continue
			}
			seed.target.User = seed.setup[len(seed.setup)-1].User
		}
		for j := i + 1; j < len(outcome.Steps); j++ {
			if outcome.Steps[j].Replies[0].Succeeded() {
				seed.addRead(bare(p.Steps[j]))
			}
		}
		seeds = append(seeds, seed)
	}
	return seeds
}

// bare is a step's request alone, sent once.
func bare(step plan.Step) plan.Step {
	return plan.Step{User: step.User, Request: step.Request, Extract: step.Extract}
}

// setupFor picks the earlier steps whose values or cookies a step relies on.
func setupFor(step plan.Step, earlier []plan.Step, outcomes []plan.StepOutcome) []plan.Step {
	needs, users := step.Request.Needs(), []string{step.User}
	var setup []plan.Step
	for i, candidate := range slices.Backward(earlier) {
		signsIn := outcomes[i].Replies[0].SetsCookie && slices.Contains(users, candidate.User)
		if signsIn || slices.ContainsFunc(needs, func(name string) bool { return extracts(candidate, name) }) {
			setup = slices.Insert(setup, 0, bare(candidate))
			needs, users = append(needs, candidate.Request.Needs()...), append(users, candidate.User)
		}
	}
	return setup
}

func extracts(step plan.Step, name string) bool {
	_, found := step.Extract[name]
	return found
}

func (s *Seed) addRead(step plan.Step) {
	if step.Request.Method != http.MethodGet || s.target.Request.Method == http.MethodGet || len(s.reads) == readsPerSeed {
		return
	}
	for _, name := range step.Request.Needs() {
		if !extracts(s.target, name) && !slices.ContainsFunc(s.setup, func(step plan.Step) bool { return extracts(step, name) }) {
			return
		}
	}
	step.Extract = nil
	s.reads = append(s.reads, step)
}

// Seeds makes a request, as user, for each documented operation but those given.
func (api *API) Seeds(user string, except []string) []Seed {
	var seeds []Seed
	for _, op := range api.operations {
		// Logging out would end the session that every later probe relies on.
		if slices.Contains(except, op.name()) || site.IsLogout(op.route) {
			continue
		}
		seed := Seed{op: op, shape: op.name(), standIns: map[string]plan.Value{}}
		// The record at /tasks/{id} comes from a POST to /tasks, where there is one.
		var filled []string
		for i, span := range pathParameter.FindAllStringIndex(op.route, -1) {
			name, parameter := "id"+strconv.Itoa(i+1), op.route[span[0]+1:span[1]-1]
			seed.standIns[name] = sample(op.schemaOf(slot{place: inPath, key: []string{parameter}}), sampleDepth)
			value := url.PathEscape(plan.Text(seed.standIns[name]))
			if create := api.at(http.MethodPost, strings.TrimSuffix(op.route[:span[0]], "/")); create != nil {
				step := create.step(user, filled)
				step.Extract = map[string]plan.Subject{name: plan.JSONPath(fmt.Sprintf("$..[%q,'id']", parameter))}
				seed.setup, value = append(seed.setup, step), "{"+name+"}"
			}
			filled = append(filled, value)
		}
		seed.target = op.step(user, filled)
		if read := api.at(http.MethodGet, op.route); read != nil {
			seed.addRead(read.step(user, filled))
		}
		seeds = append(seeds, seed)
	}
	return seeds
}

func (api *API) at(method, route string) *operation {
	for _, op := range api.operations {
		if op.method == method && strings.TrimSuffix(op.route, "/") == strings.TrimSuffix(route, "/") {
			return op
		}
	}
	return nil
}

// step is a request that the operation should accept.
func (op *operation) step(user string, pathValues []string) plan.Step {
	request := plan.Request{Method: op.method, Headers: map[string]string{}}
	request.Path = op.prefix + pathParameter.ReplaceAllStringFunc(op.route, func(string) string {
		value := pathValues[0]
		pathValues = pathValues[1:]
		return value
	})
	var query []string
	for _, ref := range op.parameters {
		if ref == nil || ref.Value == nil {
			continue
		}
		value := sample(ref.Value.Schema, sampleDepth)
		if ref.Value.Example != nil {
			value = fromDocument(ref.Value.Example)
		}
		if list, ok := value.([]plan.Value); ok && len(list) > 0 {
			value = list[0]
		}
		switch name := ref.Value.Name; {
		case ref.Value.In == openapi3.ParameterInQuery:
			query = append(query, url.QueryEscape(name)+"="+plan.MapLiterals(plan.Text(value), url.QueryEscape))
		case ref.Value.In == openapi3.ParameterInHeader && ref.Value.Required && !strings.EqualFold(name, "Authorization"):
			if value == filler(1) {
				value = "{unique}" // A header of free text is most often a request's key.
			}
			request.Headers[http.CanonicalHeaderKey(name)] = plan.Text(value)
		}
	}
	request.Path = strings.TrimSuffix(request.Path+"?"+strings.Join(query, "&"), "?")
	if mediaType, media := op.body(); media != nil {
		request.Headers["Content-Type"] = mediaType
		if request.Body = sample(media.Schema, sampleDepth); media.Example != nil {
			request.Body = fromDocument(media.Example)
		}
	}
	return plan.Step{User: user, Request: request}
}

// body is the JSON or form content that the operation takes, if any.
func (op *operation) body() (string, *openapi3.MediaType) {
	if op.RequestBody == nil || op.RequestBody.Value == nil {
		return "", nil
	}
	content := op.RequestBody.Value.Content
	for _, mediaType := range slices.Sorted(maps.Keys(content)) {
		if isJSONType(mediaType) || mediaType == plan.FormType {
			return mediaType, content[mediaType]
		}
	}
	return "", nil
}

// schemaOf is what the document says of a slot, or nil.
func (op *operation) schemaOf(s slot) *openapi3.SchemaRef {
	if op == nil {
		return nil
	}
	if s.place != inBody {
		for _, ref := range slices.Backward(op.parameters) {
			if ref != nil && ref.Value != nil && ref.Value.In == string(s.place) && strings.EqualFold(ref.Value.Name, s.key[0]) {
				return ref.Value.Schema
			}
		}
		return nil
	}
	_, media := op.body()
	if media == nil {
		return nil
	}
	ref := media.Schema
	for _, name := range s.key {
		schema := flatten(ref, sampleDepth)
		if ref = schema.Properties[name]; schema.Items != nil {
			ref = schema.Items
		}
	}
	return ref
}

// slots lists the values to vary: the target's own, and the documented fields
// that it leaves out.
func (s Seed) slots() []slot {
	slots := slices.DeleteFunc(slotsOf(s.target.Request), func(found slot) bool {
		// One item speaks for its list, and the Content-Type has probes of its own.
		return found.place == inHeader && found.key[0] == "Content-Type" ||
			found.place == inBody && slices.ContainsFunc(found.key, func(key string) bool { n, _ := strconv.Atoi(key); return n > 0 })
	})
	if _, isObject := s.target.Request.Body.(map[string]plan.Value); !isObject || s.op == nil {
		return slots
	}
	for _, documented := range slotsOf(s.op.step("", make([]string, strings.Count(s.op.route, "{"))).Request) {
		if isField := documented.place == inBody && len(documented.key) == 1; (isField || documented.place == inQuery) &&
			!slices.ContainsFunc(slots, func(sent slot) bool { return len(sent.key) > 0 && sent.overlaps(documented) }) {
			slots = append(slots, documented)
		}
	}
	return slots
}

// Operation is the documented endpoint that the seed asks, or "".
func (s Seed) Operation() string {
	if s.op == nil {
		return ""
	}
	return s.op.name()
}
