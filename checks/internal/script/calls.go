package script

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Word is one word of a simple command.
type Word struct {
	// Text is the word as it was written.
	Text string
	// Value is what the program receives. It is "" unless Known.
	Value string
	Known bool
}

// Words makes words of plain values.
func Words(values ...string) []Word {
	words := make([]Word, len(values))
	for i, value := range values {
		words[i] = Word{Text: Quote(value), Value: value, Known: true}
	}
	return words
}

// Join gives the shell text of words.
func Join(words []Word) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return strings.Join(texts, " ")
}

// Scope is the state of a shell, as far as its text tells.
type Scope struct {
	// Dir is the current folder, relative to the repository's root, or "" once
	// only running the shell could tell.
	Dir string
	// Prelude holds the statements that bring a new shell to this state.
	Prelude []string
}

// With returns the scope after one more statement.
func (s Scope) With(statement string) Scope {
	s.Prelude = append(slices.Clip(s.Prelude), statement)
	return s
}

// Enter returns the scope after a change of folder.
func (s Scope) Enter(dir Word) Scope {
	s = s.With("cd " + dir.Text + " || exit")
	if s.Dir == "" || !dir.Known || dir.Value == "-" || path.IsAbs(dir.Value) || strings.HasPrefix(dir.Text, "~") {
		s.Dir = ""
	} else {
		s.Dir = path.Join(s.Dir, dir.Value)
	}
	return s
}

// Script is text preceded by what it takes to run it in this scope.
func (s Scope) Script(text string) string {
	return strings.Join(append(slices.Clip(s.Prelude), text), "\n")
}

// Call is a simple command. Its scope includes the variables set before it.
type Call struct {
	Scope Scope
	Words []Word
}

// Calls lists the simple commands that text runs when all goes well, and
// returns the scope that it leaves. Loops and conditionals are not entered.
func Calls(text string, scope Scope) ([]Call, Scope) {
	statements, _ := parse(text)
	reader := &callReader{text: text}
	scope = reader.list(statements, scope)
	return reader.calls, scope
}

type callReader struct {
	text  string
	calls []Call
}

func (r *callReader) list(statements []*syntax.Stmt, scope Scope) Scope {
	for _, statement := range statements {
		scope = r.statement(statement, scope)
	}
	return scope
}

func (r *callReader) statement(statement *syntax.Stmt, scope Scope) Scope {
	if statement == nil || statement.Background || statement.Negated {
		return scope
	}
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		return r.call(command, scope)
	case *syntax.DeclClause, *syntax.FuncDecl:
		return scope.With(source(r.text, command))
	case *syntax.Block:
		return r.list(command.Stmts, scope)
	case *syntax.Subshell:
		r.list(command.Stmts, scope)
	case *syntax.TimeClause:
		return r.statement(command.Stmt, scope)
	case *syntax.BinaryCmd:
		after := r.statement(command.X, scope)
		switch command.Op {
		case syntax.AndStmt:
			return r.statement(command.Y, after)
		case syntax.OrStmt:
			return after
		}
	}
	return scope
}

func (r *callReader) call(call *syntax.CallExpr, scope Scope) Scope {
	words := make([]Word, len(call.Args))
	for i, arg := range call.Args {
		words[i].Text = source(r.text, arg)
		if value, known := literal(arg); known {
			words[i].Value, words[i].Known = value, true
		}
	}
	if len(words) == 0 {
		return scope.With(source(r.text, call))
	}
	switch words[0].Value {
	case "cd", "pushd":
		return scope.Enter(words[len(words)-1])
	case "popd":
		return scope.Enter(Words("-")[0])
	case "source", ".", "unset":
		return scope.With(source(r.text, call))
	}
	own := scope
	for _, assignment := range call.Assigns {
		own = own.With("export " + source(r.text, assignment))
	}
	if inner, _, ok := inlineScript(arguments(call)); ok {
		calls, _ := Calls(inner, own)
		r.calls = append(r.calls, calls...)
	} else {
		r.calls = append(r.calls, Call{Scope: own, Words: words})
	}
	return scope
}
