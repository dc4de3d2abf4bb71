// Package command tells what one command line does: which checks it runs, or
// which task of the project it hands over to.
package command

import (
	_ "embed"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
)

// Kind is what a check checks. A check can be replaced by one of its kind.
type Kind string

// The kinds that code refers to; programs.yaml has the rest.
const (
	Test     Kind = "test"
	Lint     Kind = "lint"
	Format   Kind = "format"
	Types    Kind = "types"
	Coverage Kind = "coverage"
	Audit    Kind = "audit"
	Gate     Kind = "gate"
	// Build is no check of its own, but its failure must count.
	Build Kind = "build"
	// Any is a task of unknown content whose name promises all the checks.
	Any Kind = "any"
)

// Check is one run of a program that checks code.
type Check struct {
	// Name tells checks apart, and Program is whose flags Args are.
	Name, Program string
	Kind          Kind
	Args          []string
	// Covers names the checks whose work this one does too.
	Covers []string
	// Rule is the rule under which another linter can do its work.
	Rule string
	// TakesPaths says that operands choose what is checked.
	TakesPaths bool
	// Guessed says that only its name makes it a check.
	Guessed bool
	// Remote says that it is a whole workflow of another repository.
	Remote bool
}

type program struct {
	Calls                           []string
	As, Needs, Unless, Covers, Rule string
	Paths                           *bool
	kind                            Kind
}

//go:embed programs.yaml
var programsFile []byte

// programs panics on a malformed table, which a test rules out.
var programs = sync.OnceValue(func() []program {
	var byKind map[Kind][]program
	if err := yaml.Unmarshal(programsFile, &byKind); err != nil {
		panic(err)
	}
	var all []program
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		for _, p := range byKind[kind] {
			p.kind = kind
			all = append(all, p)
		}
	}
	return all
})

// cutCall returns the arguments after a call such as "cargo|cross test".
func cutCall(words []string, call string) (rest []string, ok bool) {
	for choices := range strings.FieldsSeq(call) {
		found := false
		for choice := range strings.SplitSeq(choices, "|") {
			found = found || (len(words) > 0 && words[0] == choice)
		}
		if !found {
			return nil, false
		}
		words = words[1:]
	}
	return words, true
}

func hasAny(args []string, flags string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		name, value, _ := strings.Cut(arg, "=")
		return value != "false" && slices.Contains(strings.Fields(flags), name)
	})
}

// known looks a command up. A hook fails when it changes a file, so there a
// formatter needs no flag to be a check.
func known(words []string, isHook bool) (check Check, recognised bool) {
	for _, p := range programs() {
		for _, call := range p.Calls {
			args, ok := cutCall(words, call)
			if !ok {
				continue
			}
			recognised = p.Needs == "" || p.kind == Format
			if hasAny(args, p.Unless+" --version --help -h") || (p.Needs != "" && !hasAny(args, p.Needs) && (!isHook || p.kind != Format)) {
				break
			}
			name := p.As
			if name == "" {
				name = words[0]
			}
			return Check{Name: name, Program: name, Kind: p.kind, Args: args, Covers: strings.Fields(p.Covers), Rule: p.Rule, TakesPaths: p.Paths == nil}, true
		}
	}
	return Check{}, recognised
}

var (
	wordBoundary = regexp.MustCompile(`([a-z])([A-Z])`)
	notACheck    = regexp.MustCompile(`\b(fix|write|watch|dev|debug|ui|update|upload|clean|cleanup|install|setup|prepare|deps|publish|release|deploy|` +
		`serve|server|open|html|report|bench|benchmark|gen|generate|init|seed|start|stop|up|down|comment|download|cache|version|results?|data|create|wait|database|migrate|summary|classes|compile|assemble)\b`)
	kindNames = []struct {
		kind    Kind
		pattern *regexp.Regexp
	}{
		{Types, regexp.MustCompile(`\b(type ?check(ing|s)?|types|typing|tsc|mypy|pyright|phpstan|psalm)\b`)},
		{Format, regexp.MustCompile(`\b(format|fmt|prettier|spotless)\b.*\bcheck\b|\b(check|test)\b.*\b(format|formatting|fmt)\b`)},
		{Lint, regexp.MustCompile(`\b(\w*lint(er|ers|ing)?|style|vet|clippy|rubocop|detekt|checkstyle|spotbugs|pmd|analy[sz]e|flake8|ruff)\b`)},
		{Audit, regexp.MustCompile(`\b(audit|security|vuln\w*)\b`)},
		{Test, regexp.MustCompile(`\b(\w*tests?|specs?|e2e|unit|integration|cov|cover|coverage)\b`)},
		{Any, regexp.MustCompile(`\b(ci|checks?|verify|validate|qa|pre ?(commit|push))\b`)},
	}
)

// KindOfName tells what a task, step or script checks by its name; "" if nothing.
func KindOfName(name string) Kind {
	name = strings.ToLower(wordBoundary.ReplaceAllString(name, "$1 $2"))
	name = strings.NewReplacer("_", " ", "-", " ", "latest", "", "attest", "").Replace(name)
	if notACheck.MatchString(name) {
		return ""
	}
	for _, k := range kindNames {
		if k.pattern.MatchString(name) {
			return k.kind
		}
	}
	return ""
}

// Guess returns the check that a name promises, if it promises one.
func Guess(name, program string, args []string) []Check {
	kind := KindOfName(name)
	if name == "build" {
		kind = Build
	}
	if kind == "" {
		return nil
	}
	return []Check{{Name: name, Program: program, Kind: kind, Args: args, Guessed: true}}
}

var executableSuffix = regexp.MustCompile(`(@[\w.^~-]+|\.(exe|cmd|bat|phar))$`)

func programName(word string) string {
	name := path.Base(executableSuffix.ReplaceAllString(strings.ReplaceAll(word, `\`, "/"), ""))
	if stem := strings.TrimSuffix(name, ".js"); strings.Contains(word, "node_modules/") {
		return stem
	}
	return name
}
