package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// HidesFailures reports whether text leaves its shell with a trap that turns a
// failure into an exit with success.
func HidesFailures(text string) bool {
	if !strings.Contains(text, "trap") {
		return false
	}
	statements, _ := parse(text)
	for i := range statements {
		if onExit, onError := hidingTrap(statements, i); onExit || onError {
			return true
		}
	}
	return false
}

// hidingTrap reports on which events the statement at an index makes the shell
// exit with success, for the rest of its list.
func hidingTrap(list []*syntax.Stmt, at int) (onExit, onError bool) {
	handler, events := trapOf(list[at].Cmd)
	if len(events) == 0 {
		return false, false
	}
	body, _ := parse(handler)
	if !alwaysExitsWell(body, list) {
		return false, false
	}
	lasts := func(names ...string) bool {
		isNamed := func(event string) bool { return slices.Contains(names, strings.ToUpper(event)) }
		return slices.ContainsFunc(events, isNamed) && !slices.ContainsFunc(list[at+1:], func(later *syntax.Stmt) bool {
			return contains(later, func(call *syntax.CallExpr) bool {
				_, replaced := trapOf(call)
				return slices.ContainsFunc(replaced, isNamed)
			})
		})
	}
	return lasts("EXIT", "0"), lasts("ERR")
}

func trapOf(command syntax.Command) (handler string, events []string) {
	call, ok := command.(*syntax.CallExpr)
	if !ok || len(call.Args) < 3 || call.Args[0].Lit() != "trap" {
		return "", nil
	}
	args := slices.DeleteFunc(arguments(call), func(arg string) bool { return arg == "--" })
	if len(args) < 3 {
		return "", nil
	}
	return args[1], args[2:]
}

// alwaysExitsWell reports whether `exit 0` is the first exit of a handler. It
// sees one level into the functions that are declared beside the trap.
func alwaysExitsWell(handler, beside []*syntax.Stmt) bool {
	for _, statement := range handler {
		if call, ok := statement.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			args := arguments(call)
			if slices.Equal(args, []string{"exit", "0"}) {
				return true
			}
			if body := functionBody(beside, args[0]); slices.ContainsFunc(body, leaves) {
				return alwaysExitsWell(body, nil)
			}
		}
		if leaves(statement) {
			return false
		}
	}
	return false
}

func leaves(statement *syntax.Stmt) bool {
	return contains(statement, func(call *syntax.CallExpr) bool {
		return len(call.Args) > 0 && (call.Args[0].Lit() == "exit" || call.Args[0].Lit() == "return")
	})
}

func functionBody(list []*syntax.Stmt, name string) []*syntax.Stmt {
	for _, statement := range list {
		if function, ok := statement.Cmd.(*syntax.FuncDecl); ok && function.Name != nil && function.Name.Value == name {
			if block, ok := function.Body.Cmd.(*syntax.Block); ok {
				return block.Stmts
			}
		}
	}
	return nil
}

// raisesError reports whether a command's own failure sets off the ERR trap.
func raisesError(command syntax.Command) bool {
	switch command := command.(type) {
	case *syntax.CallExpr, *syntax.Subshell, *syntax.TestClause, *syntax.ArithmCmd:
		return true
	case *syntax.BinaryCmd:
		return command.Op == syntax.Pipe || command.Op == syntax.PipeAll
	}
	return false
}
