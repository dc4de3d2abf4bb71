package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// CountEveryTurn returns text in which a loop over items has the status of its
// first failed turn, where bash would give it that of the last.
func CountEveryTurn(text string) string {
	statements, _ := parse(text)
	insertions := map[int]string{}
	for _, statement := range statements {
		syntax.Walk(statement, func(node syntax.Node) bool {
			if done, ok := itemLoop(node); ok {
				status := fmt.Sprintf("_gauntlet_loop%d", len(insertions))
				separator := "; "
				if before := strings.TrimRight(text[:done], " \t"); strings.ContainsAny(before[len(before)-1:], ";&\n") {
					separator = ""
				}
				// No command of the body is put under `||`, which would turn `set -e` off in it.
				insertions[int(node.Pos().Offset())] += fmt.Sprintf("{ %s=0; ", status)
				insertions[done] += fmt.Sprintf("%s%s=$((%[2]s ? %[2]s : $?)); ", separator, status)
				insertions[done+len("done")] += fmt.Sprintf(`; (exit "$%s") && :; }`, status)
			}
			_, isWord := node.(*syntax.Word)
			return !isWord
		})
	}
	for _, at := range slices.Backward(slices.Sorted(maps.Keys(insertions))) {
		text = text[:at] + insertions[at] + text[at:]
	}
	return text
}

// itemLoop finds the `done` of a loop in which each turn must succeed. One that
// stops early is a retry or a search, and a turn that ends under a guard fails
// whenever the guard passes its item over.
func itemLoop(node syntax.Node) (done int, ok bool) {
	var body []*syntax.Stmt
	switch loop := node.(type) {
	case *syntax.ForClause:
		if !loop.Braces && !loop.Select {
			body, done = loop.Do, int(loop.DonePos.Offset())
		}
	case *syntax.WhileClause:
		if !loop.Until && len(loop.Cond) > 0 && calls(firstOf(loop.Cond[0]), []string{"read"}) {
			body, done = loop.Do, int(loop.DonePos.Offset())
		}
	}
	return done, len(body) > 0 && !isGuarded(body[len(body)-1]) && !contains(node, func(call *syntax.CallExpr) bool {
		return len(call.Args) > 0 && call.Args[0].Lit() == "break"
	})
}

func firstOf(statement *syntax.Stmt) *syntax.Stmt {
	if list, ok := statement.Cmd.(*syntax.BinaryCmd); ok {
		return firstOf(list.X)
	}
	return statement
}

// isGuarded matches `[ -f "$name" ] && check "$name"`, but not a row of tests or `… && echo ok`.
func isGuarded(statement *syntax.Stmt) bool {
	list, ok := statement.Cmd.(*syntax.BinaryCmd)
	return ok && list.Op == syntax.AndStmt && isTest(firstOf(statement)) && !isTest(list.Y) && !calls(list.Y, printers)
}

func isTest(statement *syntax.Stmt) bool {
	_, ok := statement.Cmd.(*syntax.TestClause)
	return ok || calls(statement, []string{"[", "test"})
}
