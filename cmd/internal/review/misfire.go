package review

import (
	"context"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	// missingProgram is the reproduction's own shell speaking. A script of the
	// project would give its own name.
	missingProgram = regexp.MustCompile(`(?m)^bash: (?:line \d+: )?.*: command not found$`)
	// compileError captures the file that a compiler of Go, C, Java or Rust refuses.
	compileError = regexp.MustCompile(`(?m)^(?:vet: )?(\S+\.go):\d+:\d+: |^(\S+):\d+(?::\d+)?: (?:fatal )?error: |^error(?:\[E\d+\])?: .*\n *--> (\S+):\d+:\d+`)
	// undefinedName is Python or Node refusing a name in a script that was given inline.
	undefinedName = regexp.MustCompile(`(?m)^Traceback .*\n  File "<(?:string|stdin)>".*\n(?:    .*\n)*NameError: |^ReferenceError: .* is not defined\n +at \[(?:eval|stdin)\]:`)
	// stumble is a line that says that something could not be read, found or reached.
	stumble = regexp.MustCompile(`(?im)^.*(?:syntax ?error|(?:Indentation|Name|Reference|Import)Error|no module named|cannot find (?:module|package)|` +
		`can(?:not|'t) open|no such file|: not found|connection refused|ECONNREFUSED|(?:failed to|couldn't|could not) connect).*$`)
)

// misfire says why a failure is the reproduction's own doing, or is "". The
// project may be what has a syntax error or lacks a module, so such a failure is
// put down to the reproduction only if it is the same without the project.
func (l *lab) misfire(ctx context.Context, script, output string) (string, error) {
	if undefinedName.MatchString(output) {
		return "uses a name that it never defines", nil
	}
	listed, err := l.checkout.Run(ctx, "--git-dir=.git", "ls-files", "-z")
	if err != nil {
		return "", err
	}
	files := strings.FieldsFunc(listed, func(r rune) bool { return r == 0 })
	if match := compileError.FindStringSubmatch(output); match != nil {
		name := path.Base(strings.Join(match[1:], ""))
		if strings.Contains(script, name) && !slices.ContainsFunc(files, func(file string) bool { return path.Base(file) == name }) {
			return "wrote " + name + ", which does not compile", nil
		}
	}
	stumbles := stumblesIn(output)
	if len(stumbles) == 0 {
		return "", nil
	}
	if err := l.remove(files); err != nil {
		return "", err
	}
	control, err := l.try(ctx, script)
	if err != nil || !slices.Equal(stumbles, stumblesIn(control.Output)) {
		return "", err
	}
	return "fails in the same way without the project's files", nil
}

var number = regexp.MustCompile(`\d+`)

// stumblesIn leaves out numbers, since times and ports differ from run to run.
func stumblesIn(output string) []string {
	return stumble.FindAllString(number.ReplaceAllString(output, ""), -1)
}

// remove leaves the folders, so that a script's `cd` goes where it went before.
func (l *lab) remove(files []string) error {
	root, err := os.OpenRoot(l.checkout.Root())
	if err != nil {
		return err
	}
	for _, name := range files {
		_ = root.Remove(name) // A submodule's folder stays.
	}
	return root.Close()
}

// faultOf says why a script can show nothing about the code, or is "".
func faultOf(script string) string {
	parsed, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return "is not valid bash"
	}
	looks, mayLeaveEarly := false, false
	syntax.Walk(parsed, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			if len(node.Args) == 0 {
				break
			}
			name := node.Args[0].Lit()
			looks = looks || !slices.Contains([]string{"exit", "false", "true", ":", "echo", "printf", "set", "sleep", "cd"}, name)
			if slices.Contains([]string{"exit", "exec", "trap", "eval", "source", "."}, name) && !fails(node) {
				mayLeaveEarly = true
			}
		case *syntax.TestClause:
			looks = true
		}
		return true
	})
	if !looks {
		return "never looks at the code"
	}
	last := parsed.Stmts[len(parsed.Stmts)-1]
	if call, plain := last.Cmd.(*syntax.CallExpr); plain && !last.Negated && fails(call) && !mayLeaveEarly {
		return "fails whatever the code does"
	}
	return ""
}

var failingCall = regexp.MustCompile(`^(?:false|exit [1-9]\d*)$`)

func fails(call *syntax.CallExpr) bool {
	var words []string
	for _, word := range call.Args {
		words = append(words, word.Lit())
	}
	return failingCall.MatchString(strings.Join(words, " "))
}
