// Package script reads shell text without running it: what it calls, whether
// it can fail, and what part a statement plays among the proofs.
package script

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxSize keeps the parser's recursion within bounds. Longer text counts as
// text that cannot be read.
const maxSize = 128 << 10

func parse(text string) (_ []*syntax.Stmt, ok bool) {
	if len(text) > maxSize {
		return nil, false
	}
	file, err := syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(text), "")
	if err != nil {
		return nil, false
	}
	return file.Stmts, true
}

// Split cuts text into its top-level statements. Text that cannot be read, or
// that holds a here-document, stays whole.
func Split(text string) []string {
	statements, ok := parse(text)
	if !ok || len(statements) < 2 || strings.Contains(text, "<<") {
		return []string{text}
	}
	parts := make([]string, len(statements))
	for i, statement := range statements {
		parts[i] = source(text, statement)
		if !statement.Background && statement.Semicolon.IsValid() {
			parts[i] = strings.TrimSpace(strings.TrimSuffix(parts[i], ";"))
		}
	}
	return parts
}

func source(text string, node syntax.Node) string {
	end := min(int(node.End().Offset()), len(text))
	return text[min(int(node.Pos().Offset()), end):end]
}

// Quote makes text one shell word.
func Quote(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@+,"
	// An "=" is plain too, in a word that cannot be taken for an assignment.
	if text != "" && (strings.Trim(text, plain) == "" || (text[0] == '-' && strings.Trim(text, plain+"=") == "")) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Brief shortens a command to one line for a message.
func Brief(text string) string {
	const longest = 120
	line, _, more := strings.Cut(strings.TrimSpace(text), "\n")
	if runes := []rune(line); len(runes) > longest {
		line, more = string(runes[:longest]), true
	}
	if more {
		return strings.TrimRight(line, ` \`) + " …"
	}
	return line
}

// literal is a word's value, if no expansion bears on it.
func literal(word *syntax.Word) (_ string, known bool) {
	var value strings.Builder
	known = appendLiteral(&value, word.Parts, false)
	return value.String(), known
}

func appendLiteral(value *strings.Builder, parts []syntax.WordPart, quoted bool) bool {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			value.WriteString(unescape(part.Value, quoted))
		case *syntax.SglQuoted:
			if part.Dollar {
				return false
			}
			value.WriteString(part.Value)
		case *syntax.DblQuoted:
			if !appendLiteral(value, part.Parts, true) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

func unescape(text string, quoted bool) string {
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

// unknownWord stands for a word whose value only the shell knows.
const unknownWord = "\x00"

func arguments(call *syntax.CallExpr) []string {
	args := make([]string, len(call.Args))
	for i, word := range call.Args {
		if value, known := literal(word); known {
			args[i] = value
		} else {
			args[i] = unknownWord
		}
	}
	return args
}

// contains reports whether a node of type T for which match holds is in node.
func contains[T syntax.Node](node syntax.Node, match func(T) bool) bool {
	found := false
	syntax.Walk(node, func(node syntax.Node) bool {
		if typed, ok := node.(T); ok && match(typed) {
			found = true
		}
		return !found
	})
	return found
}

func substitutes(node syntax.Node) bool {
	return contains(node, func(*syntax.CmdSubst) bool { return true })
}
