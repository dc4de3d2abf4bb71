package plan

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
)

var (
	// A marker stands for a shell variable while a request is put together. It
	// is made of characters that no encoding changes.
	marker    = regexp.MustCompile(`0GAUNTLET0(\w+?)0END0|a{100,}`)
	shellWord = regexp.MustCompile(`^[\w./:@=+-]+$`)
)

func mark(variable string) string { return "0GAUNTLET0" + variable + "0END0" }

// script is a plan being written out for a shell.
type script struct {
	app     *site.Site
	users   map[string]map[string]string
	outcome Outcome
	// variables maps placeholder names to shell variables.
	variables map[string]string
	extracted int
	cookies   bool
}

// ShellInput pairs an input with a variable whose name gives nothing away.
type ShellInput struct{ Name, Variable string }

// ShellInputs lists the inputs that the plan's requests use.
func (p Plan) ShellInputs() []ShellInput {
	var inputs []ShellInput
	for _, name := range slices.Sorted(maps.Keys(p.Inputs)) {
		if slices.ContainsFunc(p.Steps, func(step Step) bool { return slices.Contains(step.Request.Needs(), name) }) {
			inputs = append(inputs, ShellInput{name, "VALUE" + strconv.Itoa(len(inputs)+1)})
		}
	}
	return inputs
}

// Curl writes a plan's requests, without its assertions, as a shell script that
// needs only curl and jq. The outcome is that of a run of the plan. Users'
// headers appear as the contract gives them, and inputs are read from the
// variables that ShellInputs gives.
func Curl(app *site.Site, users map[string]map[string]string, p Plan, outcome Outcome) string {
	s := script{app: app, users: users, outcome: outcome, variables: map[string]string{nameUnique: "unique", nameIndex: "i"}}
	for _, input := range p.ShellInputs() {
		s.variables[input.Name] = input.Variable
	}
	steps := p.Steps[:len(outcome.Steps)]
	for _, got := range outcome.Steps[:max(len(steps)-1, 0)] {
		s.cookies = s.cookies || slices.ContainsFunc(got.Replies, func(r Reply) bool { return r.SetsCookie })
	}
	var lines []string
	for i, step := range steps {
		var used []string
		for _, later := range steps[i+1:] {
			used = append(used, later.Request.Needs()...)
		}
		lines = append(lines, s.step(step, outcome.Steps[i], used)...)
		if step.Parallel && (i+1 == len(steps) || !steps[i+1].WithPrevious) {
			lines = append(lines, "wait")
		}
		for _, miss := range outcome.Steps[i].Misses {
			lines = append(lines, "# Assertion failed: "+strings.Join(strings.Fields(miss), " "))
		}
	}
	text := strings.Join(lines, "\n")
	for _, setup := range [][2]string{{"${i}", "i=1"}, {"${unique}", "unique=u$(date +%s)$$"}, {"${jar}", "jar=$(mktemp -d)"}} {
		if strings.Contains(text, setup[0]) {
			text = setup[1] + "\n" + text
		}
	}
	return text
}

func (s *script) step(step Step, got StepOutcome, used []string) []string {
	command := s.command(step, got.Replies[0])
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(step.Extract)), func(name string) bool { return !slices.Contains(used, name) })
	var lines []string
	from := 1
	if len(names) > 0 {
		lines, from = s.extraction(step, got, command, names), 2
	}
	switch {
	case from > step.times():
	case step.Parallel:
		lines = append(lines, fmt.Sprintf("for i in $(seq %d %d); do %s -i & done", from, step.times(), command))
	case step.times() > 1:
		lines = append(lines, fmt.Sprintf("for i in $(seq %d %d); do %s -i; done", from, step.times(), command))
	default:
		lines = append(lines, command+" -i")
	}
	return lines
}

func (s *script) extraction(step Step, got StepOutcome, command string, names []string) []string {
	var lines []string
	source, body := command, ""
	if len(names) > 1 || step.Extract[names[0]].Part == partHeader {
		lines = []string{"reply=$(" + command + " -i | tr -d '\\r')"}
		source, body = `printf '%s\n' "$reply"`, ` | awk '/^HTTP\//{h=1;next} !h{print} /^$/{h=0}'`
	}
	for _, name := range names {
		filter := body + " | jq -rc " + Quote(got.locations[name])
		if subject := step.Extract[name]; subject.Part == partHeader {
			filter = " | grep -i " + Quote("^"+subject.Name+":") + " | tail -n 1 | cut -d ' ' -f 2-"
		}
		s.extracted++
		s.variables[name] = "v" + strconv.Itoa(s.extracted)
		lines = append(lines, s.variables[name]+"=$("+source+filter+")")
	}
	return lines
}

func (s *script) command(step Step, reply Reply) string {
	markers := values{}
	for name, variable := range s.variables {
		markers[name] = mark(variable)
	}
	// The run has already prepared this request, with values that are no tamer.
	ready, _ := step.Request.prepare(s.app, markers)
	words := []string{"curl", "-sg"}
	switch method := step.Request.Method; {
	case method == http.MethodHead:
		words = append(words, "-I")
	case ready.body == "" && method != http.MethodGet, ready.body != "" && method != http.MethodPost:
		words = append(words, "-X", Quote(method))
	}
	words = append(words, Quote(s.address(step.Request, ready)))
	if reply.Redirected {
		words = append(words, "-L")
	}
	if s.cookies && step.User != Nobody {
		jar := Quote(mark("jar") + "/user-" + step.User)
		words = append(words, "-b", jar, "-c", jar)
	}
	for _, line := range s.headerLines(step.User, ready, reply) {
		words = append(words, "-H", Quote(line))
	}
	if ready.body != "" {
		for name, variable := range s.variables {
			if _, isText := s.outcome.Values[name].(string); !isText {
				ready.body = strings.ReplaceAll(ready.body, `"`+mark(variable)+`"`, mark(variable))
			}
		}
		words = append(words, "--data-raw", Quote(ready.body))
	}
	return strings.Join(words, " ")
}

// address leaves a link that the app gave at the start of the URL, as in a run.
func (s *script) address(request Request, ready prepared) string {
	address := ready.url.String()
	names := Names(request.Path)
	if len(names) == 0 || !strings.HasPrefix(request.Path, "{"+names[0]+"}") {
		return address
	}
	link := mark(s.variables[names[0]])
	_, rest, _ := strings.Cut(address, link)
	address = link + rest
	if strings.Contains(Text(s.outcome.Values[names[0]]), "://") {
		return address
	}
	return s.app.Origin() + address
}

func (s *script) headerLines(user string, ready prepared, reply Reply) []string {
	header := http.Header{}
	for name, template := range s.users[user] {
		header.Set(name, os.Expand(template, func(variable string) string {
			if variable == "$" {
				return variable
			}
			return mark(variable)
		}))
	}
	maps.Copy(header, ready.header)
	// An app that answers with HSTS has heeded the header that every request gets.
	if reply.Header.Get("Strict-Transport-Security") != "" && ready.url.Scheme == "http" {
		header.Set("X-Forwarded-Proto", "https")
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(header)) {
		if header.Get(name) == "" {
			lines = append(lines, name+";")
		} else {
			lines = append(lines, name+": "+header.Get(name))
		}
	}
	return lines
}

// Quote makes one shell word of a text, with its markers as variables and its
// long fillers as commands.
func Quote(text string) string {
	if shellWord.MatchString(text) && !marker.MatchString(text) {
		return text
	}
	quoted := marker.ReplaceAllStringFunc("'"+strings.ReplaceAll(text, "'", `'\''`)+"'", func(match string) string {
		if variable := marker.FindStringSubmatch(match)[1]; variable != "" {
			return `'"${` + variable + `}"'`
		}
		return fmt.Sprintf(`'"$(printf %%0%dd 0 | tr 0 a)"'`, len(match))
	})
	if strings.HasSuffix(quoted, `"''`) {
		return strings.TrimSuffix(quoted, "''")
	}
	return quoted
}
