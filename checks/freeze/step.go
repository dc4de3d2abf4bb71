package freeze

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// A step is a command together with the statements before it that set up its
// shell: `go test ./...` after `cd docs` is not the same proof as without.
type step struct {
	contract.Command
	path    string
	context []string
	// key is equal for steps that differ only in layout.
	key string
}

func newStep(path string, command contract.Command, context []string) step {
	var parts []string
	for _, text := range append(slices.Clone(context), command.Text) {
		parts = append(parts, canonical(text))
	}
	return step{Command: command, path: path, context: context, key: fmt.Sprintf("%q", parts)}
}

func (s step) String() string {
	return strings.Join(append(slices.Clone(s.context), s.Text), "\n")
}

// block is the step as a block of its own.
func (s step) block() contract.Block {
	block := contract.Block{Path: s.path}
	for _, text := range append(slices.Clone(s.context), s.Text) {
		block.Commands = append(block.Commands, contract.Command{Text: text, Line: s.Line})
	}
	return block
}

// A statement is a step with its part in the block.
type statement struct {
	step
	// proves is false for `cd`, `export` and the like, which only prepare.
	proves bool
	// lasts says that later statements in the block feel its effect.
	lasts      bool
	background bool
}

var (
	preparing = strings.Fields("cd pushd popd set shopt unset alias unalias trap umask ulimit hash enable")
	lasting   = append(strings.Fields("source . eval exec exit return logout read readarray mapfile let builtin"), preparing...)
	// strictMode only makes failures more visible, so adding it changes no proof.
	strictMode = regexp.MustCompile(`^set(?: -[euxvE]+| -[euxvE]*o (?:pipefail|errexit|nounset|xtrace))+$`)
)

func statementsOf(block contract.Block) []statement {
	var statements []statement
	var context, keys []string
	for _, command := range block.Commands {
		next := classify(parseStatement(command.Text))
		key := canonical(command.Text)
		next.step = step{Command: command, path: block.Path, context: slices.Clip(context), key: fmt.Sprintf("%q", append(slices.Clip(keys), key))}
		statements = append(statements, next)
		if next.lasts && !strictMode.MatchString(key) {
			context, keys = append(context, command.Text), append(keys, key)
		}
	}
	return statements
}

func parseStatement(text string) *syntax.Stmt {
	file, err := syntax.NewParser().Parse(strings.NewReader(text+"\n"), "")
	if err != nil || len(file.Stmts) != 1 {
		return nil
	}
	return file.Stmts[0]
}

func canonical(text string) string {
	var printed strings.Builder
	if parsed := parseStatement(text); parsed == nil || syntax.NewPrinter(syntax.SingleLine(true)).Print(&printed, parsed) != nil {
		return text
	}
	return strings.TrimSpace(printed.String())
}

func classify(parsed *syntax.Stmt) statement {
	switch {
	case parsed == nil:
		return statement{proves: true, lasts: true}
	case parsed.Background:
		return statement{lasts: true, background: true}
	}
	kind := statement{proves: !onlyPrepares(parsed.Cmd)}
	syntax.Walk(parsed, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell, *syntax.CmdSubst, *syntax.ProcSubst:
			return false
		case *syntax.CallExpr:
			kind.lasts = kind.lasts || len(node.Args) == 0 || affectsShell(node.Args)
		case *syntax.DeclClause, *syntax.FuncDecl, *syntax.LetClause:
			kind.lasts = true
		case *syntax.BinaryCmd:
			// `check || exit 1` ends the block only after a failure.
			if node.Op == syntax.OrStmt && failsOnPurpose(node.Y) {
				kind.lasts = kind.lasts || classify(node.X).lasts
				return false
			}
		}
		return true
	})
	return kind
}

func failsOnPurpose(node *syntax.Stmt) bool {
	call, ok := node.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) == 2 && literal(call.Args[0]) == "exit" && literal(call.Args[1]) == "1"
}

func onlyPrepares(command syntax.Command) bool {
	switch command := command.(type) {
	case *syntax.DeclClause, *syntax.FuncDecl:
		return true
	case *syntax.CallExpr:
		return len(command.Args) > 0 && slices.Contains(preparing, literal(command.Args[0]))
	default:
		return false
	}
}

func affectsShell(words []*syntax.Word) bool {
	name := literal(words[0])
	if name == "command" && len(words) > 1 {
		return affectsShell(words[1:])
	}
	return slices.Contains(lasting, name) || slices.Contains([]string{"export", "declare", "typeset", "readonly"}, name) ||
		(name == "printf" && len(words) > 1 && literal(words[1]) == "-v")
}

// literal is a word without its quotes, or "" if it needs expanding.
func literal(word *syntax.Word) string {
	var text strings.Builder
	plain := true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Lit:
			text.WriteString(strings.ReplaceAll(node.Value, `\`, ""))
		case *syntax.SglQuoted:
			text.WriteString(node.Value)
		case nil, *syntax.Word, *syntax.DblQuoted:
		default:
			plain = false
		}
		return plain
	})
	if !plain {
		return ""
	}
	return text.String()
}

// stepsOf lists the distinct steps that prove something.
func stepsOf(blocks []contract.Block) []step {
	var steps []step
	seen := map[string]bool{}
	for _, block := range blocks {
		for _, s := range statementsOf(block) {
			if s.proves && !seen[s.key] {
				steps, seen[s.key] = append(steps, s.step), true
			}
		}
	}
	return steps
}

func keysOf(steps []step) map[string]bool {
	keys := map[string]bool{}
	for _, s := range steps {
		keys[s.key] = true
	}
	return keys
}

// without returns the steps that are not among others.
func without(steps, others []step) []step {
	keys := keysOf(others)
	return slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return keys[s.key] })
}
