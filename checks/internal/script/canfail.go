package script

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Options are the shell options that a script starts with. Proofs run with
// Pipefail; a workflow's `run:` step has ErrExit, and Pipefail too under
// `shell: bash`.
type Options struct {
	ErrExit, Pipefail bool
	// errorsHidden says that the ERR trap exits with success.
	errorsHidden bool
}

// CanFail reports whether any result of the programs that a script calls can
// make it end with a status other than zero. It follows `set -e`, `set +e` and
// traps that exit with success. Text that cannot be read can fail.
func CanFail(text string, options Options) bool {
	statements, ok := parse(text)
	return !ok || options.list(statements).settled()&fails != 0
}

// endings is the set of ways in which a piece of shell can end.
type endings uint8

const (
	succeeds endings = 1 << iota
	fails
	exitsWell
	exitsBadly

	returns = succeeds | fails
	exits   = exitsWell | exitsBadly
)

// settled is how a subshell that ends so looks from outside.
func (e endings) settled() endings { return e&returns | e&exits>>2 }

// then is e with next run after the endings in when.
func (e endings) then(when, next endings) endings {
	if e&when == 0 {
		return e
	}
	return e&^when | next
}

// harmless lists the programs that succeed whatever the state of the code.
var harmless = []string{"true", ":", "echo", "printf", "sleep", "pwd", "date", "whoami", "hostname", "uname", "set", "tee", "trap"}

// list takes its options by value, so a `set` reaches only to its end.
func (o Options) list(statements []*syntax.Stmt) endings {
	all := succeeds
	for i, statement := range statements {
		onExit, onError := hidingTrap(statements, i)
		if onExit {
			return all.then(returns, exitsWell)
		}
		o.errorsHidden = o.errorsHidden || onError
		next := o.statement(statement)
		if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
			args := arguments(call)
			if len(args) > 0 && args[0] == "set" {
				o.apply(args[1:])
			}
			if i > 0 && isExitWithLastStatus(call) {
				next = all & returns << 2
			}
		}
		if o.ErrExit && !statement.Negated {
			next = next.then(fails, exitsBadly)
		}
		all = all.then(returns, next)
	}
	return all
}

func isExitWithLastStatus(call *syntax.CallExpr) bool {
	if len(call.Args) == 0 || len(call.Args) > 2 || call.Args[0].Lit() != "exit" {
		return false
	}
	if len(call.Args) == 1 {
		return true
	}
	status, ok := call.Args[1].Parts[0].(*syntax.ParamExp)
	return ok && status.Short && status.Param != nil && status.Param.Value == "?"
}

func (o *Options) apply(flags []string) {
	for i, flag := range flags {
		on := strings.HasPrefix(flag, "-")
		if (!on && !strings.HasPrefix(flag, "+")) || strings.HasPrefix(flag, "--") {
			continue
		}
		name := ""
		if strings.HasSuffix(flag, "o") && i+1 < len(flags) {
			name = flags[i+1]
		}
		if strings.Contains(flag, "e") || name == "errexit" {
			o.ErrExit = on
		}
		if name == "pipefail" {
			o.Pipefail = on
		}
	}
}

// tested is the options inside a condition, where errexit has no effect.
func (o Options) tested() Options { return Options{Pipefail: o.Pipefail} }

func (o Options) statement(statement *syntax.Stmt) endings {
	if statement.Background {
		return succeeds
	}
	if statement.Negated {
		o = o.tested()
	}
	result := o.command(statement.Cmd)
	if slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool { return r.Op == syntax.RdrIn && r.Word.Lit() != "/dev/null" }) {
		result |= fails
	}
	if statement.Negated {
		return result&exits | result&succeeds<<1 | result&fails>>1
	}
	if o.errorsHidden && raisesError(statement.Cmd) {
		return result.then(fails, exitsWell)
	}
	return result
}

func (o Options) command(command syntax.Command) endings {
	switch command := command.(type) {
	case nil, *syntax.FuncDecl, *syntax.DeclClause:
		return succeeds
	case *syntax.CallExpr:
		return o.call(command)
	case *syntax.BinaryCmd:
		return o.binary(command)
	case *syntax.Block:
		return o.list(command.Stmts)
	case *syntax.Subshell:
		o.errorsHidden = false // A subshell inherits no trap.
		return o.list(command.Stmts).settled()
	case *syntax.IfClause:
		return o.branch(command)
	case *syntax.ForClause:
		return succeeds | o.list(command.Do)
	case *syntax.WhileClause:
		// A loop that waits for something fails by running out of time.
		return returns | o.list(command.Do)
	case *syntax.CaseClause:
		all := succeeds
		for _, item := range command.Items {
			all |= o.list(item.Stmts)
		}
		return all
	case *syntax.TimeClause:
		if command.Stmt != nil {
			return o.statement(command.Stmt)
		}
	}
	return returns
}

func (o Options) binary(command *syntax.BinaryCmd) endings {
	o.errorsHidden = o.errorsHidden && !raisesError(command)
	right := o.statement(command.Y)
	switch command.Op {
	case syntax.AndStmt:
		return o.tested().statement(command.X).then(succeeds, right)
	case syntax.OrStmt:
		return o.tested().statement(command.X).then(fails, right)
	}
	if !o.Pipefail {
		return right.settled()
	}
	return o.statement(command.X).settled().then(succeeds, right.settled())
}

func (o Options) branch(clause *syntax.IfClause) endings {
	if clause == nil {
		return succeeds
	}
	if len(clause.Cond) == 0 {
		return o.list(clause.Then)
	}
	condition := o.tested().list(clause.Cond)
	all := condition & exits
	if condition&succeeds != 0 {
		all |= o.list(clause.Then)
	}
	if condition&fails != 0 {
		all |= o.branch(clause.Else)
	}
	return all
}

func (o Options) call(call *syntax.CallExpr) endings {
	args := arguments(call)
	switch {
	case contains(call, demandsValue):
		return returns | exitsBadly
	case len(args) == 0 && substitutes(call):
		return returns
	case len(args) == 0:
		return succeeds
	}
	for len(args) > 1 && slices.Contains([]string{"command", "builtin", "env"}, args[0]) {
		args = args[1:]
	}
	name := strings.TrimPrefix(strings.TrimPrefix(args[0], "/usr"), "/bin/")
	if inner, flags, ok := inlineScript(args); ok {
		if statements, ok := parse(inner); ok {
			var fresh Options
			fresh.apply(flags)
			return fresh.list(statements).settled()
		}
	}
	switch {
	case slices.Contains(harmless, name), isTautology(args):
		return succeeds
	case name == "false":
		return fails
	case name == "exit" && len(args) == 2 && args[1] == "0":
		return exitsWell
	case name == "exit":
		return exits
	default:
		return returns
	}
}

// demandsValue matches ${NAME:?}, which ends the shell when NAME is empty.
func demandsValue(expansion *syntax.ParamExp) bool {
	return expansion.Exp != nil && (expansion.Exp.Op == syntax.ErrorUnset || expansion.Exp.Op == syntax.ErrorUnsetOrNull)
}

func isTautology(args []string) bool {
	return (args[0] == "test" && len(args) == 4 || args[0] == "[" && len(args) == 5) &&
		args[1] == args[3] && args[1] != unknownWord && slices.Contains([]string{"=", "==", "-eq", "-ge", "-le"}, args[2])
}

// inlineScript sees through `bash -c SCRIPT`.
func inlineScript(args []string) (script string, flags []string, ok bool) {
	if !slices.Contains([]string{"bash", "sh", "dash", "zsh"}, path.Base(args[0])) {
		return "", nil, false
	}
	for i := 1; i+1 < len(args) && (strings.HasPrefix(args[i], "-") || args[i] == "pipefail"); i++ {
		if !strings.HasPrefix(args[i], "--") && strings.HasSuffix(args[i], "c") {
			return args[i+1], args[1 : i+1], args[i+1] != unknownWord
		}
	}
	return "", nil, false
}
