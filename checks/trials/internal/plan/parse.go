package plan

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/theory/jsonpath"
	"golang.org/x/net/http/httpguts"
	"gopkg.in/yaml.v3"
)

var valueName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// parser remembers what the steps so far have defined.
type parser struct {
	steps     []Step
	stepNames map[string]int
	extracted map[string]bool
	requests  int
}

// Parse reads a list of steps, from a document of ReadDocument.
func Parse(node *yaml.Node) (Plan, error) {
	if node.Kind != yaml.SequenceNode {
		return Plan{}, Fault(node, "steps must be a list")
	}
	p := parser{stepNames: map[string]int{}, extracted: map[string]bool{}}
	for _, item := range node.Content {
		if err := p.addBatch(item); err != nil {
			return Plan{}, err
		}
	}
	parsed := Plan{Steps: p.steps}
	if parsed.Assertions() == 0 {
		return Plan{}, Fault(node, "the plan asserts nothing; give a step an expect, such as `expect: {status: 200}`")
	}
	return parsed, nil
}

// addBatch adds one step, or the steps under a lone `parallel`.
func (p *parser) addBatch(node *yaml.Node) error {
	batch := []*yaml.Node{node}
	grouped := node.Kind == yaml.MappingNode && len(node.Content) == 2 &&
		node.Content[0].Value == "parallel" && node.Content[1].Kind == yaml.SequenceNode
	if grouped {
		batch = node.Content[1].Content
	}
	first := len(p.steps)
	for i, item := range batch {
		step, err := p.step(item)
		if err != nil {
			return err
		}
		if p.requests += step.times(); p.requests > MaxRequests {
			return Fault(item, "the plan sends more than %d requests; split it", MaxRequests)
		}
		step.Parallel, step.WithPrevious = step.Parallel || grouped, i > 0
		p.steps = append(p.steps, step)
	}
	for _, step := range p.steps[first:] {
		for name := range step.Extract {
			p.extracted[name] = true
		}
	}
	return nil
}

func (p *parser) step(node *yaml.Node) (step Step, err error) {
	fields, err := Fields(node, "a step", "name", "user", "request", "repeat", "parallel", "extract", "expect")
	if err != nil {
		return step, err
	}
	if fields["request"] == nil {
		return step, Fault(node, "the step has no request; add one, such as `request: {method: GET, path: /}`")
	}
	name, nameErr := Scalar(fields["name"], "name")
	if _, taken := p.stepNames[name]; taken {
		return step, Fault(fields["name"], "an earlier step has the same name")
	}
	if name != "" {
		p.stepNames[name] = len(p.steps)
	}
	var errs [5]error
	step.User, errs[0] = Scalar(fields["user"], "user")
	step.Request, errs[1] = p.request(fields["request"])
	step.Repeat, step.Parallel, errs[2] = repeats(fields["repeat"], fields["parallel"])
	step.Extract, errs[3] = p.extractions(fields["extract"])
	errs[4] = p.expectations(fields["expect"], &step)
	return step, cmp.Or(nameErr, cmp.Or(errs[:]...))
}

// repeats reads `repeat: N`, with `parallel: true`, or `parallel: N` for both.
func repeats(repeat, parallel *yaml.Node) (times int, atOnce bool, err error) {
	if parallel != nil {
		switch {
		case parallel.ShortTag() == "!!int" && repeat == nil:
			repeat, atOnce = parallel, true
		case parallel.ShortTag() == "!!bool" && repeat != nil:
			atOnce = strings.EqualFold(parallel.Value, "true")
		default:
			return 0, false, Fault(parallel, "parallel must be a number of copies, or true beside repeat, or a list of steps with no other key")
		}
	}
	if repeat == nil {
		return 0, false, nil
	}
	if times, err = strconv.Atoi(repeat.Value); err != nil || times < 1 || times > MaxRepeat {
		return 0, false, Fault(repeat, "a step can be sent from 1 to %d times", MaxRepeat)
	}
	return times, atOnce, nil
}

func (p *parser) request(node *yaml.Node) (request Request, err error) {
	fields, err := Fields(node, "a request", "method", "path", "headers", "body", "follow_redirects")
	if err != nil {
		return request, err
	}
	method, methodErr := Scalar(fields["method"], "method")
	request.Method = strings.ToUpper(cmp.Or(method, http.MethodGet))
	if request.Path, err = Scalar(fields["path"], "path"); err != nil || methodErr != nil {
		return request, cmp.Or(methodErr, err)
	}
	if !httpguts.ValidHeaderFieldName(request.Method) || request.Method == http.MethodConnect {
		return request, Fault(fields["method"], "the method must be one word, such as POST, and not CONNECT")
	}
	if !strings.HasPrefix(request.Path, "/") && !strings.HasPrefix(request.Path, "{") || strings.HasPrefix(request.Path, "//") {
		return request, Fault(cmp.Or(fields["path"], node), "the request needs a path that starts with one slash; requests go only to the contract's web target")
	}
	if follow := fields["follow_redirects"]; follow != nil {
		if follow.ShortTag() != "!!bool" {
			return request, Fault(follow, "follow_redirects must be true or false")
		}
		request.KeepRedirects = strings.EqualFold(follow.Value, "false")
	}
	if request.Headers, err = requestHeaders(fields["headers"]); err != nil {
		return request, err
	}
	if fields["body"] != nil {
		if request.Body, err = toValue(fields["body"]); err != nil {
			return request, err
		}
	}
	return request, p.checkNames(node, request.Needs())
}

func requestHeaders(node *yaml.Node) (map[string]string, error) {
	headers := map[string]string{}
	return headers, eachPair(node, "headers", func(key, value *yaml.Node) error {
		text, err := Scalar(value, "a header's value")
		if !httpguts.ValidHeaderFieldName(key.Value) || !httpguts.ValidHeaderFieldValue(text) || strings.EqualFold(key.Value, "Host") {
			return Fault(key, "this header cannot be sent: it is Host, or has a character that HTTP forbids")
		}
		headers[http.CanonicalHeaderKey(key.Value)] = text
		return err
	})
}

func (p *parser) checkNames(node *yaml.Node, names []string) error {
	if slices.ContainsFunc(names, func(name string) bool { return !p.extracted[name] && !isBuiltIn(name) }) {
		return Fault(node, "a {name} here is not extracted by an earlier step; extract it, or write {{name}} to send the braces")
	}
	return nil
}

func (p *parser) extractions(node *yaml.Node) (map[string]Subject, error) {
	extract := map[string]Subject{}
	return extract, eachPair(node, "extract", func(key, value *yaml.Node) error {
		if !valueName.MatchString(key.Value) || isBuiltIn(key.Value) {
			return Fault(key, "a value's name must be letters, digits and underscores, and not %s or %s", nameUnique, nameIndex)
		}
		source, err := Scalar(value, "what to extract")
		if err != nil {
			return err
		}
		if header, ok := strings.CutPrefix(source, "header:"); ok {
			extract[key.Value] = headerSubject(header)
			return nil
		}
		extract[key.Value], err = p.jsonSubject(value, source)
		return err
	})
}

func headerSubject(name string) Subject {
	return Subject{partHeader, http.CanonicalHeaderKey(strings.TrimSpace(name))}
}

func (p *parser) jsonSubject(node *yaml.Node, path string) (Subject, error) {
	subject := JSONPath(path)
	standIns := values{}
	for _, name := range Names(path) {
		standIns[name] = Number(1)
	}
	if _, err := jsonpath.Parse(standIns.fillText(subject.Name, unescaped)); errors.Is(err, jsonpath.ErrPathParse) {
		return subject, Fault(node, "this is not a JSON path; write one like id, items[0].id or $.items[*].id")
	}
	return subject, p.checkNames(node, slices.Collect(maps.Keys(standIns)))
}
