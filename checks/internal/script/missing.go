package script

import (
	"path"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const exitNotFound = 127

var (
	// notFound matches what bash, dash, env and make say of a missing program.
	notFound = regexp.MustCompile(`(?m)^(?:\S*sh|\S+\.sh|\S*env|g?make(?:\[\d+\])?|\S+: line \d+): (?:.*: )?['‘]?([^\s:'’]+)['’]?: (?:[Cc]ommand not found|not found|No such file or directory)$`)
	// passedOn matches a tool that reports its child's 127 under another status.
	passedOn = regexp.MustCompile(`(?m)(Error|exit code|exit status|npm (ERR!|error) code) 127\.?$`)
	noModule = regexp.MustCompile(`(?m)^\S*python[\d.]*: No module named ([\w.]+)$`)
	// installed matches the paths that an installer fills. Any other missing
	// path is a file that the change should have brought.
	installed = regexp.MustCompile(`^/(usr|opt|bin|sbin)/|(^|/)(node_modules/\.bin|\.?venv/bin|vendor/bin)/`)
)

// Missing names a program that a command needed and that is not installed,
// going by the command's status and the tail of its output. It is "" if there
// is none.
func Missing(text string, exitCode int, tail string) string {
	fatal := exitCode == exitNotFound || (exitCode != 0 && passedOn.MatchString(tail))
	for _, match := range notFound.FindAllStringSubmatch(tail, -1) {
		program := match[1]
		isProgram := path.Base(program) == program || installed.MatchString(program)
		if isProgram && (fatal || (needs(text, program) && !strings.Contains(match[0], "No such file"))) {
			return program
		}
	}
	if match := noModule.FindStringSubmatch(tail); exitCode != 0 && match != nil && strings.Contains(text, "-m "+match[1]) {
		return match[1]
	}
	return ""
}

// needs reports whether text calls a program with no alternative to it, as
// there is in `python3 x || python x`.
func needs(text, program string) bool {
	statements, _ := parse(text)
	needed := false
	var visit func(syntax.Node) bool
	visit = func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.BinaryCmd:
			if node.Op == syntax.OrStmt {
				syntax.Walk(node.Y, visit)
				return false
			}
		case *syntax.CallExpr:
			needed = needed || (len(node.Args) > 0 && arguments(node)[0] == program)
		}
		return true
	}
	for _, statement := range statements {
		syntax.Walk(statement, visit)
	}
	return needed
}
