package script

import (
	"regexp"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// Role is the part that a top-level statement plays among the proofs.
type Role int

// The roles.
const (
	// Proof can fail, and so shows something when it does not.
	Proof Role = iota
	// Step only sets the scene or tidies up: cd, export, sleep, kill.
	Step
	// Background starts something and does not wait for it.
	Background
	// Label only prints.
	Label
	// Vacuous looks like a proof but cannot fail.
	Vacuous
)

var (
	// steps change the shell or the machine, and say nothing about the code.
	steps = []string{
		"cd", "pushd", "popd", "set", "unset", "shopt", "trap", "umask", "ulimit", "alias", "disown",
		"sleep", "mkdir", "rm", "kill", "pkill", "killall",
	}
	environmentFile = regexp.MustCompile(`(activate|env|rc|profile|nvm\.sh)$`)
	printers        = []string{"echo", "printf"}
)

// RoleOf classifies one top-level statement, as it runs under pipefail.
func RoleOf(text string) Role {
	statements, ok := parse(text)
	switch {
	case !ok:
		return Proof
	case len(statements) == 0:
		return Step
	case len(statements) > 1 && CanFail(text, Options{Pipefail: true}):
		return Proof
	}
	statement := statements[len(statements)-1]
	switch {
	case statement.Background || startsInSubshell(statement):
		return Background
	case isStep(statement):
		return Step
	case CanFail(text, Options{Pipefail: true}):
		return Proof
	case savesStatus(statement):
		return Step
	case calls(statement, printers) && !substitutes(statement):
		return Label
	default:
		return Vacuous
	}
}

// startsInSubshell matches `(cd web && npm start &)`.
func startsInSubshell(statement *syntax.Stmt) bool {
	subshell, ok := statement.Cmd.(*syntax.Subshell)
	return ok && len(subshell.Stmts) > 0 && subshell.Stmts[len(subshell.Stmts)-1].Background
}

func calls(statement *syntax.Stmt, names []string) bool {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && slices.Contains(names, call.Args[0].Lit())
}

func isStep(statement *syntax.Stmt) bool {
	switch command := statement.Cmd.(type) {
	case nil, *syntax.FuncDecl, *syntax.DeclClause:
		return true
	case *syntax.BinaryCmd:
		excused := command.Op == syntax.OrStmt && calls(command.Y, []string{"true", ":", "exit"})
		return (isStep(command.X) && (excused || isStep(command.Y))) || (excused && calls(command.X, []string{"wait"}))
	case *syntax.CallExpr:
		args := arguments(command)
		switch {
		case len(args) == 0:
			return !substitutes(command)
		case args[0] == "wait":
			return len(args) == 1 // Without an id it succeeds whatever the jobs did.
		case args[0] == "source" || args[0] == ".":
			return len(args) > 1 && environmentFile.MatchString(args[1])
		case calls(statement, printers):
			return slices.ContainsFunc(statement.Redirs, writesFile)
		}
	}
	return calls(statement, steps)
}

func writesFile(redirect *syntax.Redirect) bool {
	return (redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut) && redirect.Word.Lit() != "/dev/null"
}

// savesStatus matches `check || status=$?`, which a later statement judges.
func savesStatus(statement *syntax.Stmt) bool {
	either, ok := statement.Cmd.(*syntax.BinaryCmd)
	if !ok || either.Op != syntax.OrStmt {
		return false
	}
	call, ok := either.Y.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) == 0
}
