package probe

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
)

const (
	// longestDrafted keeps a drafted file readable.
	longestDrafted = 1000
	mostEdges      = 20
)

// Topic is a kind of invariant that a document implies.
type Topic string

// The topics.
const (
	Identity   Topic = "identity"
	Owners     Topic = "owners"
	Boundaries Topic = "boundaries"
)

// Draft is an invariant with its plan.
type Draft struct {
	Topic Topic
	// Resource is the first word of the operation's route.
	Resource string
	Text     string
	Steps    []plan.Written
}

// Drafts lists the invariants of each operation. other is "" if there is no
// second user. If the document shows an owner for any resource, those for which
// it shows none are taken to be shared, and are named.
func (api *API) Drafts(user, other string) (drafts []Draft, shared []string) {
	owned := map[string]bool{}
	for _, op := range api.operations {
		if op.showsOwner() {
			owned[op.resource()] = true
		}
	}
	for _, seed := range api.Seeds(user, nil) {
		add := func(topic Topic, text string, steps ...plan.Written) {
			var setup []plan.Written
			for _, step := range seed.setup {
				setup = append(setup, written(step, step.User, "2xx"))
			}
			drafts = append(drafts, Draft{topic, seed.op.resource(), seed.op.name() + text, append(setup, steps...)})
		}
		hasRecord, refusals := len(seed.setup) > 0, []int{http.StatusUnauthorized, http.StatusForbidden}
		if hasRecord {
			refusals = append(refusals, http.StatusNotFound)
		}
		if seed.op.needsIdentity {
			add(Identity, " is refused with no identity", written(seed.target, "", refusals))
		}
		switch {
		case !seed.op.needsIdentity || !hasRecord || other == "":
		case len(owned) == 0 || owned[seed.op.resource()]:
			add(Owners, " is refused for another user's record", written(seed.target, other, refusals[1:]))
		case !slices.Contains(shared, seed.op.resource()):
			shared = append(shared, seed.op.resource())
		}
		// A made-up id would be refused before the body is read.
		if edges := seed.edgeSteps(); len(edges) > 0 && len(seed.setup) == strings.Count(seed.op.route, "{") {
			add(Boundaries, " keeps to its documented limits and required fields", edges...)
		}
	}
	return drafts, shared
}

func (op *operation) resource() string {
	for segment := range strings.SplitSeq(op.route, "/") {
		if isVersion := strings.Trim(segment, "v0123456789.") == ""; !isVersion && segment != "api" && !strings.Contains(segment, "{") {
			return segment
		}
	}
	return "root"
}

func (op *operation) showsOwner() bool {
	if op.Responses == nil {
		return false
	}
	for status, response := range op.Responses.Map() {
		if status == "403" {
			return true
		}
		if response == nil || response.Value == nil {
			continue
		}
		for name := range flatten(&openapi3.SchemaRef{Value: jsonSchema(response.Value.Content, "")}, sampleDepth).Properties {
			name = strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(name, "_", "")), "id")
			if slices.Contains([]string{"owner", "user", "author", "creator", "createdby", "account", "customer", "tenant"}, name) {
				return true
			}
		}
	}
	return false
}

// edgeSteps sends each value on or beside a limit, and leaves out each required field.
func (s Seed) edgeSteps() []plan.Written {
	refused := []int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}
	required := flatten(s.op.schemaOf(slot{place: inBody}), sampleDepth).Required
	var steps []plan.Written
	for _, found := range s.slots() {
		if found.place != inBody && found.place != inQuery {
			continue
		}
		ref := s.op.schemaOf(found)
		schema, edges := flatten(ref, sampleDepth), limitsOf(ref)
		if found.place == inBody && len(found.key) == 1 && slices.Contains(required, found.key[0]) {
			edges = append(edges, absent{})
		}
		for _, edge := range edges {
			// A value within one limit may still be taken already, so only refusals are asserted.
			if breaksLimit(schema, edge) {
				steps = append(steps, written(s.plain().setting(found, edge).target, s.target.User, refused))
			}
		}
	}
	return steps[:min(len(steps), mostEdges)]
}

func breaksLimit(schema openapi3.Schema, edge plan.Value) bool {
	switch edge := edge.(type) {
	case json.Number:
		value, err := edge.Float64()
		return err == nil && !schema.IsMatchingJSONNumber(value)
	case string:
		length := uint64(utf8.RuneCountInString(edge))
		return length <= longestDrafted && (length < schema.MinLength || schema.MaxLength != nil && length > *schema.MaxLength)
	}
	return edge == absent{}
}

func written[Status string | []int](step plan.Step, user string, status Status) plan.Written {
	request := &plan.WrittenRequest{Method: step.Request.Method, Path: step.Request.Path, Headers: maps.Clone(step.Request.Headers), Body: step.Request.Body}
	if _, isText := request.Body.(string); !isText && request.Headers["Content-Type"] == "application/json" {
		delete(request.Headers, "Content-Type")
	}
	extract := map[string]string{}
	for name, subject := range step.Extract {
		extract[name] = strings.Replace(subject.Name, `["id",'id']`, "id", 1)
	}
	return plan.Written{User: user, Request: request, Extract: extract, Expect: map[string]plan.Value{"status": status}}
}
