package suppression

import (
	"regexp"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
)

// kind is what a tool checks.
type kind string

const (
	lint     kind = "lint"
	types    kind = "type"
	coverage kind = "coverage"
	security kind = "security"
	mutation kind = "mutation"
)

// scope is how much code a directive reaches.
type scope int

const (
	// oneLine is the line that the directive is on, or else the next one.
	oneLine scope = iota
	// declaration is the next statement or definition, with its body.
	declaration
	// region runs to the directive that closes it, or else to the file's end.
	region
	wholeFile
	// closing ends a region, and toggle opens and ends regions by turns.
	closing
	toggle
	// byPlace is oneLine after code, and region on a line of its own.
	byPlace
)

// trait is a detail of how a tool reads its directives.
type trait int

const (
	// bare: rule names follow a space, with no colon or bracket.
	bare trait = 1 << iota
	// spaced: spaces alone separate rule names.
	spaced
	// unnamed: what follows the marker is never a rule name.
	unnamed
	// anywhere: the marker need not open the comment.
	anywhere
	// trailing: the directive does nothing on a line of its own.
	trailing
	// label: it is honest on a new file, and silences tools on an existing one.
	label
)

// form is one way to write a directive.
type form struct {
	tool  string
	kind  kind
	scope scope
	// hint is a word that the marker holds. Without it nothing is compiled.
	hint   string
	marker func() *regexp.Regexp
	traits trait
}

func (f *form) is(t trait) bool { return f.traits&t != 0 }

func comment(tool string, k kind, s scope, hint, marker string, traits trait) form {
	return form{tool, k, s, hint, lex.Pattern(`(?i)` + marker), traits}
}

func code(tool string, k kind, s scope, hint, marker string, traits trait) form {
	return form{tool, k, s, hint, lex.Pattern(marker), traits}
}
