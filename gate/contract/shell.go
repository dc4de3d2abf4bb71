package contract

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	maxScriptSize = 64 << 10
	// maxContinued bounds one prompted command, which is parsed again at each line.
	maxContinued = 200
)

var (
	prompt          = lazyRegexp(`^\s*(?:(?:\([\w.-]+\) )?(?:[\w.-]+@[\w.-]+(?::\S*)?)?\$|[%❯➜]|PS(?: [^>]*)?>)(?:\s+|$)`)
	secondaryPrompt = lazyRegexp(`^\s*>(?: |$)`)
	escapedLineEnd  = lazyRegexp(`[ \t]+\\\n[ \t]*|\\\n[ \t]+`)
	operatorLineEnd = lazyRegexp(`(&&|\|)[ \t]*(?:#.*)?\n\s*`)
	trailingRemarks = lazyRegexp(`(?:\n[ \t]*(?:#.*)?)*\z`)
)

func parseShell(script string) (*syntax.File, error) {
	return syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(script), "")
}

// splitScript returns the top-level statements of a script whose first line
// is that line of the contract.
func splitScript(script string, firstLine int) ([]Command, error) {
	if len(script) > maxScriptSize {
		return nil, errorAt(firstLine, "this block of commands is larger than 64 KiB; move it to a script and call that")
	}
	file, err := parseShell(script + "\n")
	if err != nil {
		return nil, shellError(script, firstLine, err)
	}
	var commands []Command
	for i, statement := range file.Stmts {
		limit := len(script)
		if i+1 < len(file.Stmts) {
			limit = int(file.Stmts[i+1].Pos().Offset())
		}
		command := Command{Text: statementText(script[:limit], statement), Line: firstLine + int(statement.Pos().Line()) - 1}
		if strings.HasPrefix(command.Text, "```") {
			return nil, errOpenFence(firstLine)
		}
		commands = append(commands, command)
	}
	return commands, nil
}

func errOpenFence(firstLine int) error {
	return errorAt(firstLine-1, "this code block is not closed before the next one opens; add the closing fence")
}

func shellError(script string, firstLine int, err error) error {
	if strings.Contains(script, "\n```") {
		return errOpenFence(firstLine)
	}
	line, cause := firstLine, err.Error()
	if fault, ok := errors.AsType[syntax.ParseError](err); ok {
		line, cause = firstLine+max(int(fault.Pos.Line()), 1)-1, fault.Text
	}
	return errorAt(line, "this proof command is not valid bash: %s; correct it, or make it a comment with #", cause)
}

// statementText gives a statement as it was written, on one line if it was
// only continued. Each tidier form is used only if it means the same.
func statementText(script string, statement *syntax.Stmt) string {
	start := min(int(statement.Pos().Offset()), len(script))
	written := script[start:max(start, min(int(statement.End().Offset()), len(script)))]
	if statement.Semicolon.IsValid() {
		written = strings.TrimSuffix(written, ";")
	}
	written = strings.TrimSpace(written)
	joined := strings.ReplaceAll(escapedLineEnd().ReplaceAllString(written, " "), "\\\n", "")
	// A here-document's body may lie past the statement's end.
	withBody := trailingRemarks().ReplaceAllString(script[start:], "")

	meaning := printShell(statement, syntax.SingleLine(true))
	for _, text := range []string{operatorLineEnd().ReplaceAllString(joined, "$1 "), joined, written, withBody} {
		if file, err := parseShell(text + "\n"); err == nil && len(file.Stmts) == 1 && printShell(file.Stmts[0], syntax.SingleLine(true)) == meaning {
			return strings.TrimSpace(text)
		}
	}
	return printShell(statement)
}

func printShell(node syntax.Node, options ...syntax.PrinterOption) string {
	var text strings.Builder
	_ = syntax.NewPrinter(options...).Print(&text, node) // A strings.Builder takes every write.
	return strings.TrimSpace(text.String())
}

// stripPrompts turns a terminal transcript into a script with the same line
// numbers. After the first prompt, a line without one is output; the indexes
// of such lines are returned too.
func stripPrompts(lines []string) (script string, output []int) {
	marker := prompt
	if len(lines) > 0 && secondaryPrompt().MatchString(lines[0]) {
		marker = secondaryPrompt
	}
	kept := make([]string, len(lines))
	start, prompted := 0, false
	for i, line := range lines {
		mark := marker().FindString(line)
		switch {
		case mark == "" && !prompted:
			kept[i] = line
		case i-start < maxContinued && isUnfinished(kept[start:i]):
			kept[i] = line
			// After a backslash, "> file" is as likely a redirection as a prompt.
			if prompted && (!strings.HasSuffix(kept[i-1], `\`) || strings.HasPrefix(line, ">")) {
				kept[i] = secondaryPrompt().ReplaceAllString(line, "")
			}
		case mark != "":
			kept[i], start, prompted = line[len(mark):], i, true
		default:
			start, output = i+1, append(output, i)
		}
	}
	return strings.Join(kept, "\n"), output
}

func isUnfinished(lines []string) bool {
	if len(lines) == 0 {
		return false
	}
	script := strings.Join(lines, "\n")
	_, err := parseShell(script + "\n")
	return strings.HasSuffix(script, `\`) || syntax.IsIncomplete(err) || (err != nil && strings.Contains(err.Error(), "here-document"))
}
