package setting

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	// takesNoValue holds the common flags after which a word is an operand.
	takesNoValue = regexp.MustCompile(`^(-[vqxsl]+|-r[a-zA-Z]*|--?(verbose|quiet|silent|check|write|fix|diff|cache|ci|run|test|color|` +
		`cover|failfast|json|bail|runInBand|noEmit|locked|release|parallel|exit|no-.*|show-.*|experimental-.*))$`)
	sourcePath = regexp.MustCompile(`^(\.|(\./)?(src|lib|app|tests?|spec|pkg|cmd|internal|packages)(/.*)?|.*/\.\.\.)$`)
	reportPath = regexp.MustCompile(`\.(xml|json|out|txt|html|lcov|ya?ml|toml|ini|cfg)$|setup|config`)
)

// Flags returns what a program's arguments say about known settings, and the
// arguments that are operands.
func Flags(program string, words []string) (facts []Fact, operands []string) {
	afterUnknown := false
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		if !strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "/p:") {
			if !afterUnknown || (sourcePath.MatchString(word) && !reportPath.MatchString(word)) {
				operands = append(operands, word)
			}
			afterUnknown = false
			continue
		}
		fact, hasValue, known := findFlag(program, word)
		afterUnknown = (!known || fact.key == "measure") && !strings.Contains(word, "=") && word != "--" && !takesNoValue.MatchString(word)
		if !known {
			continue
		}
		if !hasValue && len(words) > 0 && fact.takes(words[0]) {
			fact.value, words = words[0], words[1:]
		}
		facts = append(facts, fact.asFlag()...)
	}
	return facts, operands
}

func (f Fact) takes(next string) bool {
	if f.direction.isSwitch() {
		return next == "true" || next == "false" || (f.key == "measure" && !strings.HasPrefix(next, "-"))
	}
	return !strings.HasPrefix(next, "-") || next == "-1"
}

func (f Fact) asFlag() []Fact {
	switch {
	case f.key == "measure":
		// --cov turns measuring on, and may name what to measure.
		source := f
		source.direction, source.key, f.value = include, "source", "true"
		return append(source.items(true), f)
	case f.direction.isSwitch():
		f.value = cmp.Or(f.value, "true")
	case f.direction.isNumber() && f.value == "":
		f.value = "2"
	case !f.direction.isScalar():
		return f.items(true)
	}
	f.computed = strings.Contains(f.value, "$")
	return []Fact{f}
}

func findFlag(program, word string) (fact Fact, hasValue, known bool) {
	name, value, hasValue := strings.Cut(word, "=")
	if fact, known = flagNamed(program, name); known {
		fact.value = value
		return fact, hasValue, true
	}
	if positive, negated := strings.CutPrefix(name, "--no-"); negated {
		fact, known = flagNamed(program, "--"+positive)
		fact.value = "false"
		return fact, true, known && fact.direction.isSwitch()
	}
	// A short flag may have its value attached, as in -Dwarnings.
	if len(word) > 2 && word[1] != '-' && program != "go" && (program != "mvn" || word[1] == 'P') {
		fact, known = flagNamed(program, word[:2])
		fact.value = word[2:]
		return fact, true, known && !fact.direction.isSwitch()
	}
	return Fact{}, false, false
}

func flagNamed(program, name string) (Fact, bool) {
	for _, t := range tools() {
		if !t.takesFlagsOf(program) {
			continue
		}
		for _, s := range t.specs() {
			if s.isFlag && s.pattern.MatchString(name) {
				return Fact{tool: t, spec: s, direction: s.direction, name: name, key: s.keyOf(name), dir: ".", isFlag: true}, true
			}
		}
	}
	return Fact{}, false
}

var anyProgram = &tool{Name: "the command", Does: "lint"}

// Operands returns facts for the paths that a program is told to check.
func Operands(program string, paths []string) []Fact {
	t := anyProgram
	if at := slices.IndexFunc(tools(), func(t *tool) bool { return t.takesFlagsOf(program) }); at >= 0 {
		t = tools()[at]
	}
	fact := Fact{tool: t, spec: &spec{}, direction: include, name: "paths", key: "paths", dir: ".", isFlag: true}
	var facts []Fact
	for _, operand := range paths {
		facts = append(facts, fact.alternatives(operand)...)
	}
	return facts
}

// Limit returns a fact for a number that a script itself enforces.
func Limit(name, value string, isFloor bool) Fact {
	fact := Fact{tool: anyProgram, spec: &spec{fallback: unknown}, direction: ceiling, name: name, key: fold(name), value: value, dir: ".", isFlag: true}
	if isFloor {
		fact.direction = floor
	}
	return fact
}

// Exclusion returns a fact for a path that is kept from a check by some means other than a flag.
func Exclusion(means, name string) Fact {
	return Fact{tool: anyProgram, spec: &spec{}, direction: exclude, name: means, key: means, value: name, dir: ".", isFlag: true}
}

// Denies reports whether a fact makes one of Rust's lints an error.
func (f Fact) Denies(lint string) bool { return f.key == "deny" && f.value == lint }

// At returns the fact as given on a line of a file, for commands run in dir.
func (f Fact) At(name string, line int, dir string) Fact {
	f.Path, f.Line, f.dir = name, line, dir
	return f
}
