package pipeline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

// shellScript is the parsed script of one step.
type shellScript struct {
	task.Step
	file *syntax.File
}

const maxShellDepth = 200

func parseShell(step task.Step) (*shellScript, bool) {
	depth := 0
	for _, c := range step.Text {
		if depth += map[rune]int{'(': 1, '{': 1, ')': -1, '}': -1}[c]; depth > maxShellDepth {
			return nil, false
		}
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(step.Text), "")
	return &shellScript{Step: step, file: file}, err == nil
}

func (s *shellScript) source(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(s.Text))
	return s.Text[min(int(node.Pos().Offset()), end):end]
}

// place is the line on which a node starts.
func (s *shellScript) place(node syntax.Node) task.Place {
	start := strings.LastIndexByte(s.Text[:node.Pos().Offset()], '\n') + 1
	end := min(int(node.End().Offset()), len(s.Text))
	rest, _, _ := strings.Cut(s.Text[end:], "\n")
	return task.Place{Path: s.Path, Line: s.Line + int(node.Pos().Line()) - 1, Text: display(s.Text[start:end] + rest)}
}

func display(text string) string {
	return script.Brief(strings.Join(strings.Fields(strings.NewReplacer(task.Arguments, "", "${@:-}", "", "\\\n", "").Replace(text)), " "))
}

func encloses(outer, inner syntax.Node) bool {
	return outer.Pos().Offset() <= inner.Pos().Offset() && inner.End().Offset() <= outer.End().Offset()
}

var (
	keepsStatus = regexp.MustCompile(`\$\?|PIPESTATUS|\|\|\s*\{?\s*\(*\w+\+?=|\w+=\$\(|\bwait\b`)
	// acceptsFailure matches a test that status 1, the usual one for a failed check, passes.
	acceptsFailure = regexp.MustCompile(`\$\?"? +((-eq|==?) +"?1\b|(-ne|-gt|!=) +"?0\b|-le +[1-9]|-lt +[2-9])`)
	outputIsRead   = regexp.MustCompile(`^[^\n;|]*\|&?\s*(tee\b[^\n;|]*\|\s*)?(e?grep|rg|read|awk|wc)\b`)
	exitCommand    = regexp.MustCompile(`^(exit|return)\b\s*(\S*)`)
)

// failsWith reports whether the failure of one command can fail the script. It
// asks that of the script in which every other command succeeds.
func (s *shellScript) failsWith(target syntax.Node) bool {
	if script.HidesFailures(s.Text) {
		return false
	}
	top := s.file.Stmts[max(0, slices.IndexFunc(s.file.Stmts, func(stmt *syntax.Stmt) bool { return encloses(stmt, target) }))]
	// A script that keeps a status may act on it in any later test or exit.
	remembers := keepsStatus.MatchString(s.Text[top.Pos().Offset():])
	if top.Background && remembers {
		return true
	}
	var text strings.Builder
	at := 0
	syntax.Walk(s.file, func(node syntax.Node) bool {
		standIn := s.standIn(node, target, top, remembers)
		if standIn == "" || int(node.Pos().Offset()) < at {
			return true
		}
		text.WriteString(s.Text[at:node.Pos().Offset()] + standIn)
		at = min(int(node.End().Offset()), len(s.Text))
		return false
	})
	return script.CanFail(text.String()+s.Text[at:], s.Options)
}

// standIn returns what replaces a node when only target may fail; "" keeps it.
func (s *shellScript) standIn(node, target syntax.Node, top *syntax.Stmt, remembers bool) string {
	switch node.(type) {
	case *syntax.CallExpr, *syntax.TestClause, *syntax.ArithmCmd:
	case *syntax.WhileClause:
		if encloses(node, target) {
			return ""
		}
	default:
		return ""
	}
	text := s.source(node)
	later := node.Pos().After(target.Pos())
	exit := exitCommand.FindStringSubmatch(text)
	switch {
	case node == target && !outputIsRead.MatchString(s.Text[node.End().Offset():]):
		// Under `!` a failure passes, so a stand-in that may also succeed would seem to count.
		return "false"
	case encloses(node, target) && !strings.HasPrefix(text, "echo ") && !strings.HasPrefix(text, "printf "):
		return "check"
	case !later && encloses(top, node) && isGuard.MatchString(text) && strings.HasPrefix(strings.TrimSpace(s.Text[node.End().Offset():]), "||"):
		return "false"
	case strings.HasPrefix(text, "set "):
		return text
	case exit != nil && !later && !slices.ContainsFunc(s.file.Stmts, func(stmt *syntax.Stmt) bool { return stmt.Cmd == node }):
		// An earlier exit under a condition restricts when the target runs, not whether it counts.
		return "true"
	case exit != nil && (exit[2] == "0" || (later && (remembers || encloses(top, node)))):
		return "exit " + cmp.Or(exit[2], "$?")
	case later && text == "false" && encloses(top, node):
		return text
	case encloses(top, node) && !later && text != "true" && text != "false" && s.isCondition(top, node):
		return "check"
	case later && acceptsFailure.MatchString(text) && strings.HasSuffix(strings.TrimSpace(s.Text[:node.Pos().Offset()]), "||"):
		return "true"
	case later && remembers && (strings.ContainsAny(text[:1], "[(") || strings.HasPrefix(text, "test ")):
		return "check"
	case text == "false":
		return text
	}
	return "true"
}

// isCondition reports whether a node decides a branch of an `if`.
func (s *shellScript) isCondition(top *syntax.Stmt, node syntax.Node) bool {
	found := false
	syntax.Walk(top, func(candidate syntax.Node) bool {
		if clause, ok := candidate.(*syntax.IfClause); ok {
			found = found || slices.ContainsFunc(clause.Cond, func(stmt *syntax.Stmt) bool { return encloses(stmt, node) })
		}
		return !found
	})
	return found
}

// optionsAt returns the shell options that are in force at a node.
func (s *shellScript) optionsAt(node syntax.Node) script.Options {
	var sets []string
	for _, stmt := range s.file.Stmts {
		if text := s.source(stmt); strings.HasPrefix(text, "set ") && node.Pos().After(stmt.Pos()) {
			sets = append(sets, strings.TrimSuffix(text, ";"))
		}
	}
	prelude := strings.Join(sets, "\n") + "\n"
	return script.Options{
		ErrExit:  script.CanFail(prelude+"check; true", s.Options),
		Pipefail: script.CanFail(prelude+"check | true", s.Options),
	}
}

// words expands a command's words as far as the variables are known. A
// variable that is not known stays as $NAME.
func (s *shellScript) words(list []*syntax.Word, c *caller) []string {
	var words []string
	for _, word := range list {
		text := s.expand(word.Parts, c, false)
		for _, field := range strings.Split(text, fieldBreak) {
			if field != "" {
				words = append(words, field)
			}
		}
	}
	return words
}

const (
	fieldBreak = "\x00"
	maxWord    = 8 << 10
)

func (s *shellScript) expand(parts []syntax.WordPart, c *caller, quoted bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(s.expand(part.Parts, c, true))
		case *syntax.ParamExp:
			text.WriteString(s.parameter(part, c, quoted))
		default:
			text.WriteString(s.source(part))
		}
	}
	return text.String()[:min(text.Len(), maxWord)]
}

func (s *shellScript) parameter(part *syntax.ParamExp, c *caller, quoted bool) string {
	if part.Param == nil {
		return s.source(part)
	}
	name := part.Param.Value
	variable, isSet := c.env[name]
	value := variable.Text
	if name == "@" || name == "*" {
		value, isSet = strings.Join(c.args, fieldBreak), true
	} else if position := int(name[0] - '1'); position < 9 && position >= 0 && position < len(c.args) {
		value, isSet = c.args[position], true
	}
	hasDefault := part.Exp != nil && slices.Contains([]string{":-", "-", ":=", "="}, part.Exp.Op.String())
	switch {
	case value == "" && hasDefault && part.Exp.Word != nil:
		value = s.expand(part.Exp.Word.Parts, c, quoted)
	case !isSet && !hasDefault:
		return "$" + name
	}
	if !quoted && (name != "@" || len(c.args) == 0) {
		return strings.Join(strings.Fields(value), fieldBreak)
	}
	return value
}
