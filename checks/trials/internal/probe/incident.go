// Package probe derives requests that an API's author may not have thought of,
// from plans and from an OpenAPI document, and shrinks those that go wrong to a
// reproduction that holds none of a plan's values.
package probe

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
)

// Kind is a way in which a reply is wrong whatever the request was.
type Kind string

// The kinds.
const (
	ServerError     Kind = "server error"
	StackTrace      Kind = "stack trace"
	BrokenSchema    Kind = "broken schema"
	Dropped         Kind = "dropped connection"
	Crash           Kind = "crash"
	Unauthenticated Kind = "no identity needed"
)

// Incident is a wrong reply. It never quotes the reply, which may repeat values
// from a withheld plan.
type Incident struct {
	Kind Kind
	// Summary completes "the app".
	Summary string
	// Detail says how a schema was broken.
	Detail string
}

type traceForm struct {
	language string
	pattern  *regexp.Regexp
}

// The patterns also match a trace inside a JSON string or an HTML page. They are
// too slow to compile at every start.
var stackTraces = sync.OnceValue(func() []traceForm {
	return []traceForm{
		{"Go", regexp.MustCompile(`goroutine \d+ \[[a-z ]+\]:|\.go:\d+ \+0x[0-9a-f]+`)},
		{"Python", regexp.MustCompile(`Traceback \(most recent call last\)|File (\\?"|&quot;)[^"&\n]+\.py(\\?"|&quot;), line \d+`)},
		{"JVM", regexp.MustCompile(`at [\w.$/<>]+\([\w$]+\.(java|kt|scala):\d+\)`)},
		{"JavaScript", regexp.MustCompile(`at ([^()\n]{1,200} \()?(file://|node:|/|[A-Z]:\\)[^\s()]*:\d+:\d+`)},
		{".NET", regexp.MustCompile(`at [\w.<>]+\([^)\n]*\) in [^\n]{1,300}\.cs:line \d+`)},
		{"Ruby", regexp.MustCompile("\\.rb:\\d+:in (`|'|&#39;)")},
		{"PHP", regexp.MustCompile(`#\d+ [^\s]+\.php\(\d+\): `)},
	}
})

// Inspect looks for what is wrong with a reply to a step. api may be nil.
func (api *API) Inspect(step plan.Step, reply plan.Reply) (_ Incident, found bool) {
	if reply.Err != nil {
		return Incident{Kind: Dropped, Summary: "closed the connection without an answer"}, errors.Is(reply.Err, plan.ErrDropped)
	}
	answered := fmt.Sprintf("answered %d", reply.Status)
	trace := ""
	for _, known := range stackTraces() {
		if known.pattern.Match(reply.Body) {
			trace = " with a " + known.language + " stack trace"
			break
		}
	}
	switch {
	case reply.Status >= 500 && !step.AsksForStatus(reply.Status):
		return Incident{Kind: ServerError, Summary: answered + trace}, true
	case trace != "":
		return Incident{Kind: StackTrace, Summary: answered + trace}, true
	}
	op := api.find(step.Request.Method, reply.Path)
	if op == nil || reply.Redirected {
		return Incident{}, false
	}
	if step.User == plan.Nobody && reply.Succeeded() && op.needsIdentity {
		return Incident{Kind: Unauthenticated, Summary: answered + ", though its OpenAPI document requires an identity"}, true
	}
	breach := op.breach(reply)
	return Incident{Kind: BrokenSchema, Summary: answered + " with a body that breaks its schema", Detail: breach}, breach != ""
}

// routeWord matches a path segment that names a route and not a record.
var routeWord = regexp.MustCompile(`^([A-Z]?[a-z][A-Za-z_.-]*\d?|v[\d.]+|)$`)

// Endpoint is the method and route of a request, such as "GET /tasks/{id}".
func (api *API) Endpoint(step plan.Step, reply plan.Reply) string {
	if op := api.find(step.Request.Method, reply.Path); op != nil {
		return op.name()
	}
	path, _, _ := strings.Cut(step.Request.Path, "?")
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if !routeWord.MatchString(segment) {
			segments[i] = "{id}"
		}
	}
	return step.Request.Method + " " + strings.Join(segments, "/")
}
