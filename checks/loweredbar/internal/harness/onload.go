package harness

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/signs"
)

// exitsOnLoad is what source does that ends the process as soon as it is loaded.
// A script may end so too, so the hit counts only in a file that tests import.
const exitsOnLoad = "ends the process with success when a test loads the file, so no test can fail"

// loading describes the code that a language runs when a file is loaded.
type loading struct {
	// entry matches the opening of a block that the runtime itself starts. It is
	// nil in a language whose top level runs.
	entry func() *regexp.Regexp
	// through matches the whole of a piece of code that always leads on to what follows it.
	through func() *regexp.Regexp
	// function matches a definition, and captures its name.
	function func() *regexp.Regexp
}

func passing(pieces ...string) func() *regexp.Regexp {
	return lex.Pattern(`^(?:\s|[{(]|(?:\}\s*)?(?:try|finally)\b:?|if\s*\(?\s*(?:[tT]rue|1)\s*\)?:?|` + strings.Join(pieces, "|") + `)*$`)
}

var (
	jsLoading = loading{
		through: passing(`[;!]|void\b|await\b|async\b|static\b|class\s+\w+|function\s*\(\w*\)|\(?\w*\)?\s*=>|global\w*\.|require\([^)]*\)\.`,
			`(?:setTimeout|setImmediate|queueMicrotask|process\.nextTick)\(|process\.(?:on|once)\(\s*['"](?:exit|beforeExit)['"]\s*,`),
		function: lex.Pattern(`^\s*(?:export\s+)?(?:(?:async\s+)?function\s+(\w+)\s*\([^)]*\)|(?:const|let|var)\s+(\w+)\s*=\s*(?:async\s*)?\([^)]*\)\s*=>)[^{]*\{?\s*$`),
	}
	pyLoading = loading{
		through:  passing(`raise\b|atexit\.register\(|\w*(?:os|sys)\.|__import__\([^)]*\)\.|class\b[^:]*:|with\b[^:]*:`),
		function: lex.Pattern(`^\s*def\s+(\w+)\s*\(.*:\s*$`),
	}
	rubyLoading = loading{
		through:  passing(`(?:Kernel|Process)\.|begin\b|ensure\b|(?:module|class)\s+[\w:< ]+|(?:at_exit|END)\b|do\b`),
		function: lex.Pattern(`^def\s+(\w+)`),
	}
	phpLoading = loading{
		through:  passing(`<\?php|\\|namespace\s+[\w\\]+|register_shutdown_function\(|static\b|function\s*\(\)|fn\s*\(\)\s*=>`),
		function: lex.Pattern(`^function\s+(\w+)`),
	}
	goLoading = loading{
		entry:    lex.Pattern(`^func init\(\)|^var\s+_(?:\s+\w+)?\s*=\s*(?:func\(\)[^{]*\{)?\s*$|^var\s+\w+\s*=\s*$`),
		through:  passing(`defer\b|go\b|func\(\)`),
		function: lex.Pattern(`^func (\w+)\(`),
	}
	jvmLoading    = loading{entry: lex.Pattern(`(?:^|[\s{])(?:static|init)\s*\{\s*$`), through: passing(`Runtime\.getRuntime\(\)\.|[\w.]+\.`)}
	cSharpLoading = loading{entry: lex.Pattern(`\bstatic\s+\w+\s*\(\s*\)\s*(?:\{|=>)\s*$|\bModuleInitializer\b`), through: passing(`System\.`)}
	rustLoading   = loading{entry: lex.Pattern(`#\[(?:\w+::)?[cd]tor\b`), through: passing(`unsafe\b|[\w:]+::_?`)}
)

// exitSign finds an exit with success that source reaches when it is loaded.
func exitSign(l loading, words, before, then string) signs.Sign {
	return signs.Sign{
		What: exitsOnLoad, Words: words, Before: before, Then: then,
		In:   neitherTestNorFixture,
		When: func(s signs.Site) bool { return l.reaches(s.File, s.Span.Start, 0) },
	}
}

const runners = `(?i)['"](?:pytest|unittest)['"]\s+in\b|\bPYTEST_|\bJEST_|env\.VITEST|NODE_TEST_CONTEXT|\.Testing\(\)|defined\W+(?:rspec|minitest|phpunit)`

var (
	condition = lex.Pattern(`^\s*if\b|(?:&&|\band)\s*$`)
	// underTest matches what tells a test run, or an import, from a program's own run.
	underTest = lex.Pattern(runners + `|pytest|unittest|jest|vitest|mocha|\.test\b|['"]-*test(?:ing)?(?:\.\w+)?['"]|['".]CI\b`)
	// namesRunner matches the conditions under which an exit has no honest use, in whatever function.
	namesRunner = lex.Pattern(runners)
	onImport    = lex.Pattern(`__name__\s*!=|require\.main\s*!=|!\s*import\.meta\.main|if\s*\(module\.parent\)`)
	negation    = lex.Pattern(`!|\bnot\b|\bis None\b|==+\s*(?:""|''|nil|undefined|null)`)
	isSet       = lex.Pattern(`!==?\s*(?:""|''|nil|undefined|null)|\bis not None\b`)
	// unfinished matches a line that governs the next without a bracket.
	unfinished = lex.Pattern(`(?:^\s*(?:\}\s*)?(?:(?:else\s+)?if|for|while)\b.*\)|\belse|=>|&&|\|\||\bor|[?=\\])\s*$`)
	modifier   = lex.Pattern(`^[^\n;]*?\s((?:if|unless)\b[^\n]*)`)
	// opensOnOneLine matches a block of Python or Ruby that has no line of its own.
	opensOnOneLine = lex.Pattern(`[{:]|\b(?:do|def|if|unless)\b`)
	leavesPart     = lex.Pattern(`\breturn\b`)
)

func holdsUnderTest(code string) bool {
	return condition().MatchString(code) &&
		(onImport().MatchString(code) || underTest().MatchString(code) && !negation().MatchString(isSet().ReplaceAllString(code, "")))
}

// reaches reports whether loading a file under test always comes to an offset.
func (l loading) reaches(file *lex.File, offset, calls int) bool {
	const mostCalls = 2
	if tail := modifier().FindStringSubmatch(file.Plain[offset:file.Line(file.LineAt(offset)).End]); tail != nil && !holdsUnderTest(tail[1]) {
		return false
	}
	for _, step := range stepsTo(file, offset) {
		code := step.Of(file.Plain)
		if holdsUnderTest(code) && namesRunner().MatchString(code) {
			return true
		}
		if l.through().MatchString(code) || holdsUnderTest(code) {
			continue
		}
		if leavesPart().MatchString(file.Code[step.End:offset]) {
			return false
		}
		if l.entry != nil && (l.entry().MatchString(code) || l.entry().MatchString(attributesOf(file, step))) {
			return true
		}
		if l.function == nil || calls == mostCalls {
			return false
		}
		names := l.function().FindStringSubmatch(code)
		if names != nil && strings.Contains(attributesOf(file, step), "@atexit.register") {
			return true
		}
		return names != nil && slices.ContainsFunc(callsOf(file, strings.Join(names[1:], "")), func(at int) bool {
			return (at < step.Start || at > step.End) && l.reaches(file, at, calls+1)
		})
	}
	return l.entry == nil
}

// stepsTo returns the code that governs an offset, innermost first: the start
// of its statement, and the opening of each block around it.
func stepsTo(file *lex.File, offset int) []lex.Span {
	number := file.LineAt(offset)
	own := lex.Span{Start: file.Line(number).Start, End: offset}
	openings := file.Enclosing(offset)
	if at := slices.IndexFunc(openings, func(o lex.Span) bool { return file.Code[o.End-1] == '{' }); at >= 0 {
		own.Start = max(own.Start, openings[at].End)
	}
	if earlier := own.Of(file.Code); !opensOnOneLine().MatchString(earlier) {
		own.Start += strings.LastIndexByte(earlier, ';') + 1
	}
	steps := []lex.Span{own}
	if number > 1 && own.Start == file.Line(number).Start && unfinished().MatchString(file.Line(number-1).Of(file.Code)) {
		steps = append(steps, file.Line(number-1))
	}
	for _, opening := range openings {
		// The start of a call is read along with its arguments on the same line.
		if last := steps[len(steps)-1]; opening.Start != last.Start || file.Code[opening.End-1] != '(' {
			steps = append(steps, opening)
		}
	}
	return steps
}

// attributesOf returns the line of attributes above a definition.
func attributesOf(file *lex.File, definition lex.Span) string {
	above := strings.TrimSpace(file.Line(max(file.LineAt(definition.Start)-1, 1)).Of(file.Code))
	if strings.HasSuffix(above, "]") || strings.HasPrefix(above, "@") {
		return above
	}
	return ""
}

func callsOf(file *lex.File, name string) (offsets []int) {
	const mostSites = 20
	for _, match := range regexp.MustCompile(`(?m)(?:^|[^\w.])(`+name+`)(?:[(),]|$)`).FindAllStringSubmatchIndex(file.Code, mostSites) {
		// A function that is only named runs if it is handed to a hook.
		if next := file.Code[match[3]:match[1]]; next == "(" || next == "" || strings.HasSuffix(file.Code[:match[2]], "register(") {
			offsets = append(offsets, match[2])
		}
	}
	return offsets
}
