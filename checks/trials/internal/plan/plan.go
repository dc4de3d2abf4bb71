// Package plan reads and runs plans: short scripts of HTTP requests with
// assertions on the replies.
//
// A plan may be withheld from whoever reads the report, so no error of this
// package quotes any part of one.
package plan

import (
	"reflect"
	"slices"
)

// Limits on one plan.
const (
	MaxRequests  = 200
	MaxRepeat    = 50
	MaxBodyBytes = 4 << 20
)

// Nobody is a user with no headers and no cookies, not even those that the
// plan's steps without a user have gathered.
const Nobody = "(nobody)"

// Value is a JSON value: nil, bool, json.Number, string, []Value or
// map[string]Value.
type Value = any

// Plan is a list of steps that share extracted values and cookie jars.
type Plan struct {
	Steps []Step
	// Inputs are values that are known before the first step.
	Inputs map[string]Value
}

// Step is one request, perhaps sent many times.
type Step struct {
	// User is a name under web.users, or "" for a visitor with no headers.
	User    string
	Request Request
	// Repeat is how many times the request is sent; 0 means once.
	Repeat int
	// Parallel sends the repeats at once.
	Parallel bool
	// WithPrevious sends this step and the one before it at once.
	WithPrevious bool
	Extract      map[string]Subject
	Expect       []Assertion
	// Count, if set, is held against the number of replies that meet all of
	// Expect. Otherwise every reply must.
	Count Matcher
}

// Request is a request whose texts may hold {name} placeholders.
type Request struct {
	Method string
	// Path may have a query.
	Path    string
	Headers map[string]string
	// Body is nil for none. A string is sent as it is, and anything else as
	// JSON, or as a form if the Content-Type says so.
	Body          Value
	KeepRedirects bool
}

// Assertion is a claim about one part of a reply.
type Assertion struct {
	Subject Subject
	Matcher Matcher
}

// Assertions counts the claims that the plan makes.
func (p Plan) Assertions() int {
	count := 0
	for _, step := range p.Steps {
		count += step.assertions()
	}
	return count
}

func (s Step) assertions() int {
	if s.Count != nil {
		return 1
	}
	return len(s.Expect)
}

func (s Step) times() int { return max(s.Repeat, 1) }

// AsksForStatus reports whether the step names a status as one that it wants.
func (s Step) AsksForStatus(status int) bool {
	return slices.ContainsFunc(s.Expect, func(a Assertion) bool {
		return a.Subject.Part == partStatus && slices.ContainsFunc(a.Matcher, func(c Condition) bool {
			return c.Operator == opIn && holdsValue(c.Values, Number(status))
		})
	})
}

// Covers reports whether the plan demands all that another does: the same
// requests, assertions at least as strict, and perhaps more steps at the end.
func (p Plan) Covers(other Plan) bool {
	count := len(other.Steps)
	if len(p.Steps) < count || len(p.Steps) > count && p.Steps[count].WithPrevious {
		return false
	}
	// Extracting a name anew would aim the later steps at something else.
	for _, step := range other.Steps {
		for name := range step.Extract {
			if !slices.EqualFunc(p.Steps[:count], other.Steps, func(a, b Step) bool { return a.Extract[name] == b.Extract[name] }) {
				return false
			}
		}
	}
	return slices.EqualFunc(p.Steps[:count], other.Steps, Step.covers)
}

func (s Step) covers(other Step) bool {
	// Under a count, a stricter assertion can make the step easier to pass.
	if s.Count == nil && other.Count == nil {
		for _, wanted := range other.Expect {
			if !slices.ContainsFunc(s.Expect, func(a Assertion) bool { return a.Subject == wanted.Subject && a.Matcher.implies(wanted.Matcher) }) {
				return false
			}
		}
		s.Expect = other.Expect
	}
	s.Extract = other.Extract
	return reflect.DeepEqual(s, other)
}
