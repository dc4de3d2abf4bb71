package suppression

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// optIn is a directive that turns checks on for one file, so that removing it silences them.
type optIn struct {
	language syntax.Language
	// hint is a word that the marker holds.
	hint   string
	inCode bool
	// marker captures the names of the checks, with commas between them.
	marker func() *regexp.Regexp
	// projectWide matches a line of configuration that turns on the check NAME everywhere.
	projectWide string
}

var optIns = []optIn{
	{syntax.JavaScript, "@ts-check", false, lex.Pattern(`^/[/*]+\s*(@ts-check)\b`), `"checkJs"\s*:\s*true`},
	{syntax.Python, "pyright:", false, lex.Pattern(`^#\s*pyright:(?:.*,)?\s*(strict)\b`), `typeCheckingMode\W+strict|^\W*strict\W+\[`},
	{syntax.Python, "pyre-strict", false, lex.Pattern(`^#\s*(pyre-strict)\b`), `"strict"\s*:\s*true`},
	{syntax.Python, "mypy:", false, lex.Pattern(`^#\s*mypy:\s*((?:(?:strict|disallow|warn|check)[\w-]*[, ]*)+)`), `^\s*(?:NAME|strict)\s*=\s*true`},
	{syntax.Ruby, "typed:", false, lex.Pattern(`^#\s*typed:\s*(true|strict|strong)\b`), `--typed[= ]NAME`},
	{syntax.CSharp, "nullable", true, lex.Pattern(`\A\s*(?:using [^\n]*\s*)*#[ \t]*(nullable)[ \t]+enable`), `<Nullable>enable`},
	{syntax.Rust, "#![", true, lex.Pattern(`#!\[\s*(?:deny|forbid)\(([^()]*)\)`), `^\s*NAME\s*=.*"(?:deny|forbid)"|(?:-[DF]|--deny|--forbid)\W*(?:\w+::)?NAME\b`},
}

// weakerLevels lists, for a level of checking, the levels that it includes.
var weakerLevels = map[string][]string{"strict": {"true"}, "strong": {"strict", "true"}}

// promise is one check that a file opts in to.
type promise struct {
	by         *optIn
	name, path string
	line       int
	text       string
}

// includes reports whether p turns on all that other does.
func (p promise) includes(other promise) bool {
	return p.by == other.by && (p.name == other.name || slices.Contains(weakerLevels[p.name], other.name))
}

// promiseChange is what a file stops and starts opting in to.
type promiseChange struct{ dropped, made []promise }

// removedOptIns reports the files that stay and no longer ask for a check.
func removedOptIns(ctx context.Context, in *scan.Input, files []git.File) ([]gate.Finding, error) {
	changes, err := scan.Map(ctx, files, func(file git.File) (promiseChange, error) { return comparePromises(ctx, in, file) })
	var dropped, made []promise
	for _, change := range changes {
		dropped, made = append(dropped, change.dropped...), append(made, change.made...)
	}
	if len(dropped) == 0 {
		return nil, err
	}
	settings := newSettings(in)
	var findings []gate.Finding
	for _, p := range dropped {
		if p.movedTo(made) || p.isSetBy(settings) {
			continue
		}
		finding := rule.Finding(fmt.Sprintf("The directive that turned on `%s` checks for this file is gone.", p.name))
		finding.Path, finding.Line, finding.Before = p.path, p.line, p.text
		finding.Remedy = "Restore the directive and fix what the tool reports, or turn the check on for the whole project."
		findings = append(findings, finding)
	}
	return findings, err
}

func comparePromises(ctx context.Context, in *scan.Input, file git.File) (promiseChange, error) {
	now, errAfter := promisesOf(ctx, file, file.New.Path, in.After)
	var old []promise
	var errBefore error
	// A file that is deleted, or ported to another language, has no use for its directives.
	if file.New.Path != "" && syntax.LanguageOf(file.Old.Path) == syntax.LanguageOf(file.New.Path) {
		old, errBefore = promisesOf(ctx, file, file.Old.Path, in.Before)
	}
	lacking := func(from, in []promise) []promise {
		return slices.DeleteFunc(slices.Clone(from), func(p promise) bool {
			return slices.ContainsFunc(in, func(other promise) bool { return other.includes(p) })
		})
	}
	if err := errors.Join(errBefore, errAfter); err != nil {
		return promiseChange{}, err
	}
	return promiseChange{lacking(old, now), lacking(now, old)}, nil
}

func promisesOf(ctx context.Context, file git.File, name string, side func(git.File) ([]byte, error)) ([]promise, error) {
	var found []promise
	for i := range optIns {
		form := &optIns[i]
		if form.language != syntax.LanguageOf(name) {
			continue
		}
		text, err := side(file)
		if err != nil {
			return nil, err
		}
		if !bytes.Contains(text, []byte(form.hint)) {
			continue
		}
		lexed, err := lex.Read(ctx, name, text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		found = append(found, form.find(lexed, file.Path())...)
	}
	return found, nil
}

func (o *optIn) find(file *lex.File, home string) []promise {
	view, spans := file.Text, file.Comments
	if o.inCode {
		view, spans = file.Code, []lex.Span{{End: len(file.Code)}}
	}
	var found []promise
	for _, span := range spans {
		text := span.Of(view)
		for _, match := range o.marker().FindAllStringSubmatchIndex(text, -1) {
			line := file.LineAt(span.Start + match[2])
			for name := range strings.SplitSeq(text[match[2]:match[3]], ",") {
				if name = strings.TrimSpace(name); name != "" && !strings.Contains(name, "=") {
					found = append(found, promise{o, name, home, line, lex.Excerpt(file.Line(line).Of(file.Text))})
				}
			}
		}
	}
	return found
}

// movedTo reports whether a crate's attribute went to another root, as when main.rs gains a lib.rs.
func (p promise) movedTo(made []promise) bool {
	return p.by.language == syntax.Rust && slices.ContainsFunc(made, func(other promise) bool {
		return other.includes(p) && path.Base(other.path) == "lib.rs" && strings.HasPrefix(p.path, strings.TrimSuffix(other.path, "lib.rs"))
	})
}

func (p promise) isSetBy(settings string) bool {
	name := strings.ReplaceAll(regexp.QuoteMeta(p.name[strings.LastIndexByte(p.name, ':')+1:]), "-", "[-_]")
	pattern, err := regexp.Compile(`(?im)` + strings.ReplaceAll(p.by.projectWide, "NAME", name))
	return err == nil && pattern.MatchString(settings)
}

// newSettings joins the lines that the change adds to files that are neither code nor prose.
func newSettings(in *scan.Input) string {
	var added strings.Builder
	for _, file := range in.Files {
		if name := file.Path(); syntax.LanguageOf(name) != "" || holdsNoCode(name) && path.Ext(name) != ".json" {
			continue
		}
		// A file that cannot be read only fails to excuse a removal.
		before, _ := in.Before(file)
		after, _ := in.After(file)
		old := map[string]bool{}
		for line := range strings.Lines(string(before)) {
			old[line] = true
		}
		for line := range strings.Lines(string(after)) {
			if !old[line] {
				added.WriteString(line + "\n")
			}
		}
	}
	return added.String()
}
