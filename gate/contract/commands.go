package contract

import (
	"fmt"
	"slices"
	"strings"
)

var (
	shellLanguages = strings.Fields("sh bash shell zsh ksh dash console terminal shell-session shellsession sh-session " +
		"shell-script shellscript bash-session cmd bat powershell pwsh ps1 fish")
	plainLanguages = strings.Fields("text txt plain plaintext none")
	otherLanguages = strings.Fields("output out log json jsonc yaml yml toml ini xml html css diff patch markdown md csv sql http mermaid " +
		"go js javascript jsx ts typescript tsx python py rust java kotlin ruby php c cpp csharp make makefile dockerfile env dotenv gherkin")
	programs = strings.Fields("go gofmt golangci-lint staticcheck npm npx pnpm yarn bun bunx deno node tsc eslint prettier biome jest vitest playwright " +
		"python python3 pip pytest tox nox uv uvx poetry ruff mypy pyright flake8 black cargo make just task mvn gradle dotnet bundle rake rspec rubocop " +
		"php composer phpunit mix swift flutter dart cmake ctest bazel sbt zig docker terraform curl git bash sh shellcheck actionlint " +
		"pre-commit cd export test grep diff gauntlet")

	assignments     = lazyRegexp(`^(?:[A-Za-z_]\w*=\S*\s+)+`)
	programName     = lazyRegexp(`^[a-z][a-z0-9_+-]*$`)
	scriptPath      = lazyRegexp(`^(?:\.{1,2}/\S*[^/.]|\S+\.sh|(?:\S*/)?bin/\S+)$`)
	runnerOutput    = lazyRegexp(`^[\s=]*(?:ok\s|PASS\b|FAIL\b|OK\b|✓|Tests?:|\d+ (?:tests? )?pass)`)
	announcesOutput = lazyRegexp(`(?i)\b(?:output (?:is|looks|should)|prints?|should (?:see|show|say|look)|expected)\b[^.]*:$`)
	englishWords    = lazyRegexp(`\b(?:the|sure|to|is|are|must|should|passes|pass|and|with|that|an)\b(?:\s|$)|[\pL)][.:!]$`)
)

// readCommands returns the blocks of a commands section.
func (c *Contract) readCommands(pieces []piece) ([]Block, error) {
	var blocks []Block
	fenced := map[int]Block{}
	for i, p := range pieces {
		if p.kind != pieceCode || (i > 0 && isOutput(p, pieces[i-1])) {
			continue
		}
		block, err := c.readCodeBlock(p)
		if err != nil {
			return nil, err
		}
		if len(block.Commands) > 0 {
			fenced[i] = block
		}
	}
	mentions := mentionsIn(pieces)
	needed := firmnessNeeded(len(fenced) > 0, mentions)
	// Commands in running text share a shell until a code block or heading.
	open := false
	for i, p := range pieces {
		if block, ok := fenced[i]; ok {
			blocks = append(blocks, block)
		}
		open = open && p.kind != pieceCode && p.kind != pieceHeading
		commands, err := c.readMentions(mentions[i], needed)
		switch {
		case err != nil:
			return nil, err
		case len(commands) == 0:
		case open && !changesFolder(blocks[len(blocks)-1]):
			blocks[len(blocks)-1].Commands = append(blocks[len(blocks)-1].Commands, commands...)
		default:
			blocks, open = append(blocks, Block{Path: c.Path, Commands: commands}), true
		}
	}
	return blocks, nil
}

// changesFolder recognises an item such as `cd web && npm test`, whose writer
// expects the next item to start at the top again.
func changesFolder(block Block) bool {
	last := block.Commands[len(block.Commands)-1].Text
	return strings.HasPrefix(last, "cd ") && strings.Contains(last, "&&")
}

func (c *Contract) readMentions(mentions []mention, needed firmness) ([]Command, error) {
	var commands []Command
	for _, m := range mentions {
		if m.firmness < needed {
			c.note(m.line, "`%s` is read as prose and is not run; to pin it, put it in a code block", m.text)
			continue
		}
		found, err := splitScript(prompt().ReplaceAllString(m.text, ""), m.line)
		if err != nil {
			return nil, err
		}
		commands = append(commands, found...)
	}
	return commands, nil
}

func (c *Contract) readCodeBlock(p piece) (Block, error) {
	language, info := splitInfo(p.info)
	if p.disowned {
		if slices.Contains(shellLanguages, language) || opensWithCommand(p.raw) {
			c.note(p.line-1, "this block is not run, because the title above it marks it as no proof; to pin it, change that title")
		}
		return Block{}, nil
	}
	script, output := stripPrompts(p.raw)
	isShell := language == "" || slices.Contains(shellLanguages, language)
	if !isShell && (slices.Contains(otherLanguages, language) || !opensWithCommand(p.raw)) {
		if opensWithCommand(p.raw) {
			c.note(p.line-1, "this block is marked %q and is not run; to pin its commands, mark it \"sh\"", language)
		}
		return Block{}, nil
	}
	for _, at := range output {
		if isBareCommand(p.raw[at]) {
			c.note(p.line+at, "`%s` has no prompt, so it is read as output and is not run; to pin it, put \"$ \" before it", p.raw[at])
		}
	}
	commands, err := splitScript(script, p.line)
	if err != nil {
		return Block{}, err
	}
	block := Block{Path: c.Path, Commands: commands}
	err = c.readFence(&block, info, p.line-1)
	return block, err
}

// isOutput recognises an unmarked block that shows what a command prints.
func isOutput(block, previous piece) bool {
	if len(block.info) > 0 || opensWithCommand(block.raw) {
		return false
	}
	return runnerOutput().MatchString(block.text()) || (previous.kind == pieceText && announcesOutput().MatchString(previous.text()))
}

// splitInfo separates a fence's language, in lower case, from its other words.
func splitInfo(words []string) (language string, rest []string) {
	if len(words) == 0 {
		return "", nil
	}
	language = strings.ToLower(strings.Trim(words[0], "{}.,"))
	if !slices.Contains(slices.Concat(shellLanguages, plainLanguages, otherLanguages), language) {
		return language, words
	}
	return language, append(rest, words[1:]...)
}

func opensWithCommand(lines []string) bool {
	for _, line := range lines {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			return prompt().MatchString(line) || (startsWithProgram(line) && !strings.Contains(line, " = "))
		}
	}
	return false
}

func startsWithProgram(text string) bool {
	program, _, _ := strings.Cut(assignments().ReplaceAllString(strings.TrimLeft(text, "(! "), ""), " ")
	return slices.Contains(programs, program) || scriptPath().MatchString(program)
}

// looksLikeCommand tells `make test` from `README.md` and `TODO`.
func looksLikeCommand(code string) bool {
	program, arguments, _ := strings.Cut(assignments().ReplaceAllString(code, ""), " ")
	return prompt().MatchString(code) || startsWithProgram(code) ||
		(programName().MatchString(program) && arguments != "" && !strings.HasPrefix(arguments, "=") && !slices.Contains([]string{"exit", "ok", "no"}, program))
}

// isBareCommand tells "make test" from "make sure that it works", with no
// backticks to go by.
func isBareCommand(line string) bool {
	line = strings.TrimSpace(line)
	code, _, _ := strings.Cut(line, " #")
	return strings.HasPrefix(line, "$ ") || (startsWithProgram(line) && !englishWords().MatchString(code) && !strings.Contains(line, "`"))
}

const maxNotes = 20

func (c *Contract) note(line int, format string, args ...any) {
	if len(c.Notes) < maxNotes {
		c.Notes = append(c.Notes, fmt.Sprintf("%s:%d: %s", c.Path, line, fmt.Sprintf(format, args...)))
	}
}
