package pipeline

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/setting"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

// walker visits the commands of one script in order.
type walker struct {
	*expander
	*shellScript
	caller    caller
	functions map[string]*syntax.FuncDecl
	runs      []run
}

func (w *walker) statements(list []*syntax.Stmt, condition syntax.Node) {
	for _, stmt := range list {
		w.statement(stmt, condition)
	}
}

// statement visits a statement that runs only if condition, which may be nil, holds.
func (w *walker) statement(stmt *syntax.Stmt, condition syntax.Node) {
	if stmt == nil || !w.spend() {
		return
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		w.call(cmd, condition)
	case *syntax.BinaryCmd:
		w.statement(cmd.X, condition)
		if (cmd.Op == syntax.AndStmt || cmd.Op == syntax.OrStmt) && isGuard.MatchString(w.source(cmd.X)) {
			condition = cmd.X
		}
		w.statement(cmd.Y, condition)
	case *syntax.Block:
		w.statements(cmd.Stmts, condition)
	case *syntax.Subshell:
		dir := w.caller.dir
		w.statements(cmd.Stmts, condition)
		w.caller.dir = dir
	case *syntax.IfClause:
		w.branches(cmd, condition)
	case *syntax.ForClause:
		w.loop(cmd, condition)
	case *syntax.WhileClause:
		start := len(w.runs)
		if w.statements(cmd.Cond, condition); len(w.runs) > start && (cmd.Until || cmd.Cond[0].Negated) {
			w.noteFlags([]string{"retry-action", "--max_attempts=infinity"}, w.place(cmd))
		}
		w.statements(cmd.Do, condition)
	case *syntax.CaseClause:
		for _, item := range cmd.Items {
			w.statements(item.Stmts, condition)
		}
	case *syntax.TimeClause:
		w.statement(cmd.Stmt, condition)
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			w.functions[cmd.Name.Value] = cmd
		}
	case *syntax.DeclClause:
		w.assign(cmd.Args, w.caller.env)
	case *syntax.TestClause, *syntax.ArithmCmd:
		w.substitutions(cmd, condition)
	}
}

var isGuard = regexp.MustCompile(`^(! *)?(\[|test |command -v|which |type )`)

func (w *walker) branches(clause *syntax.IfClause, outer syntax.Node) {
	w.statements(clause.Cond, outer)
	condition := outer
	if len(clause.Cond) > 0 {
		condition = clause.Cond[0]
	}
	start := len(w.runs)
	w.statements(clause.Then, condition)
	if clause.Else == nil {
		return
	}
	middle := len(w.runs)
	w.branches(clause.Else, condition)
	if start < middle && middle < len(w.runs) && outer == nil {
		// With a check in each branch, one of them runs.
		for i := start; i < len(w.runs); i++ {
			w.runs[i].restrictions = slices.DeleteFunc(slices.Clone(w.runs[i].restrictions),
				func(r task.Restriction) bool { return !r.Total && r.Place == w.place(condition) })
		}
	}
}

const maxIterations = 20

func (w *walker) loop(clause *syntax.ForClause, condition syntax.Node) {
	iteration, ok := clause.Loop.(*syntax.WordIter)
	if !ok || len(iteration.Items) == 0 {
		w.statements(clause.Do, condition)
		return
	}
	items := w.words(iteration.Items, &w.caller)
	start := len(w.runs)
	for _, item := range items[:min(len(items), maxIterations)] {
		w.caller.env[iteration.Name.Value] = task.Place{Text: item}
		w.statements(clause.Do, condition)
	}
	if len(w.runs) > start && stopsOnSuccess.MatchString(w.source(clause)) {
		w.noteFlags([]string{"retry-action", "--max_attempts=" + strconv.Itoa(max(2, len(items)))}, w.place(clause))
	}
}

var stopsOnSuccess = regexp.MustCompile(`(&&|then)\s+(break|exit 0)`)

// noteFlags keeps the limits of a command that checks nothing itself.
func (e *expander) noteFlags(words []string, at task.Place) {
	facts, _ := setting.Flags(words[0], words[1:])
	for _, fact := range facts {
		e.limits = append(e.limits, fact.At(at.Path, at.Line, "."))
	}
}

func (w *walker) assign(assignments []*syntax.Assign, env map[string]task.Place) {
	for _, assignment := range assignments {
		if assignment.Name == nil {
			continue
		}
		var words []string
		if assignment.Value != nil {
			words = w.words([]*syntax.Word{assignment.Value}, &w.caller)
		}
		separator := " "
		if assignment.Array != nil {
			separator = fieldBreak
			for _, element := range assignment.Array.Elems {
				if element.Value != nil {
					words = append(words, w.words([]*syntax.Word{element.Value}, &w.caller)...)
				}
			}
		}
		if assignment.Append {
			words = append([]string{env[assignment.Name.Value].Text}, words...)
		}
		if !assignment.Naked {
			at := w.place(assignment)
			at.Text = strings.Join(words, separator)
			env[assignment.Name.Value] = at
			w.noteLimit(assignment.Name.Value, at)
		}
	}
}

// substitutions visits the commands inside $(...), and the limits that a test enforces.
func (w *walker) substitutions(node, condition syntax.Node) {
	w.noteCoverageFloor(node)
	syntax.Walk(node, func(inner syntax.Node) bool {
		substitution, ok := inner.(*syntax.CmdSubst)
		if ok {
			w.statements(substitution.Stmts, condition)
		}
		return !ok
	})
}

// noteCoverageFloor keeps the number with which a script compares coverage, where that number is written.
func (w *walker) noteCoverageFloor(node syntax.Node) {
	parts := coverageTest.FindStringSubmatch(w.source(node))
	if parts == nil || !strings.Contains(strings.ToLower(w.Text), "cov") {
		return
	}
	at := w.place(node)
	at.Text = parts[1]
	if position, err := strconv.Atoi(parts[2]); err == nil && position > 0 && position <= len(w.caller.args) && len(w.caller.chain) > 0 {
		at = w.caller.chain[len(w.caller.chain)-1]
		at.Text = w.caller.args[position-1]
	} else if parts[2] != "" {
		at = w.caller.env[parts[2]]
	}
	if _, err := strconv.ParseFloat(at.Text, 64); err == nil && at.Path != "" {
		w.limits = append(w.limits, setting.Limit("the coverage floor", at.Text, true).At(at.Path, at.Line, "."))
	}
}

var (
	coverageTest = regexp.MustCompile(`(?i)(?:cov|total|pct|percent|\$\d)[\w}"%.*+) ]*(?:-lt|-le|-ge|<=?|>=)\s*"?(?:(\d+(?:\.\d+)?)|\$\{?(\w+))\b`)
	floorName    = regexp.MustCompile(`(?i)cov\w*(min|threshold|floor|target|required)|(min|required)\w*(cov|score)|^(min|minimum|threshold|fail_under)$`)
	capName      = regexp.MustCompile(`(?i)max\w*(warn|error|size|bytes|kb|complexity|violations|issues|failures)|(size|bundle|warning)\w*(limit|budget|max)`)
)

// noteLimit keeps a variable whose name says that it is a floor or a cap.
func (e *expander) noteLimit(name string, at task.Place) {
	if isFloor := floorName.MatchString(name); (isFloor || capName.MatchString(name)) && at.Path != "" && !e.visited[at] {
		e.visited[at] = true
		e.limits = append(e.limits, setting.Limit(name, at.Text, isFloor).At(at.Path, at.Line, "."))
	}
}

func (w *walker) call(call *syntax.CallExpr, condition syntax.Node) {
	w.substitutions(call, condition)
	if len(call.Args) == 0 {
		w.assign(call.Assigns, w.caller.env)
		return
	}
	words := w.words(call.Args, &w.caller)
	if len(words) == 0 {
		return
	}
	if words[0] == "cd" || words[0] == "pushd" || words[0] == "popd" {
		w.changeDir(words)
		return
	}
	if words[0] == "rm" || words[0] == "mv" {
		w.noteRemovedTests(words, w.place(call))
	}
	if condition != nil && (words[0] == "exit" || words[0] == "return") && slices.Contains(words, "0") {
		w.caller = w.caller.restricted(task.Conditional(w.place(condition)))
	}
	c := w.caller.through(w.place(call))
	c.env = maps.Clone(c.env)
	w.assign(call.Assigns, c.env)
	w.visited[linkOf(w.place(call))] = true
	runs := w.invoke(call, words, c)
	var restrictions []task.Restriction
	if len(runs) > 0 && !w.failsWith(call) {
		restrictions = append(restrictions, task.Tolerated(w.place(call)))
	}
	if condition != nil {
		restrictions = append(restrictions, task.Conditional(w.place(condition)))
	}
	for _, r := range runs {
		r.restrictions = slices.Concat(r.restrictions, restrictions)
		w.runs = append(w.runs, r)
	}
}

// noteRemovedTests keeps the tracked test files that a script takes away.
func (w *walker) noteRemovedTests(words []string, at task.Place) {
	if words[0] == "mv" {
		words = words[:len(words)-1]
	}
	for _, word := range words {
		if name := path.Join(w.caller.dir, word); suite.IsNamedAsTest(name) && w.side.HasFile(name) && (run{restrictions: w.caller.restrictions}).canFail() {
			w.limits = append(w.limits, setting.Exclusion("rm", name).At(at.Path, at.Line, "."))
		}
	}
}

func (w *walker) invoke(call *syntax.CallExpr, words []string, c caller) []run {
	function := w.functions[words[0]]
	if function == nil {
		return w.command(words, c, w.IsHook)
	}
	body := w.Step
	body.Place = task.Place{Path: w.Path, Line: w.place(function.Body).Line, Text: w.source(function.Body)}
	body.Options, c.args = w.optionsAt(call), words[1:]
	functions := maps.Clone(w.functions)
	delete(functions, words[0])
	return w.script(body, c, functions)
}

func (w *walker) changeDir(words []string) {
	switch target := words[len(words)-1]; {
	case target == "popd" || target == "-":
		w.caller.dir = w.Dir
	case strings.Contains(target, "$") || path.IsAbs(target):
		// Scripts mostly find the root from their own path.
		w.caller.dir = "."
	default:
		w.caller.dir = path.Join(w.caller.dir, target)
	}
}
