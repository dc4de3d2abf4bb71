// Package suppression finds new directives that tell a linter, type checker,
// coverage tool, security scanner or mutation tester to look away.
package suppression

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/source"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Scanner reports the rule `suppression`.
var Scanner = scan.Scanner{Name: "directives", Rules: []gate.Rule{rule}, Scan: run}

var rule = gate.Rule{
	ID: "suppression", Check: gate.CheckLoweredBar, Severity: gate.P1, Default: gate.Block, Waivable: true, Configurable: true,
	Summary: "A new or wider directive silences a lint, type, coverage, security or mutation check, or one that turned a check on is removed.",
	Reason: "The tool still reports success, but no longer about this code. A directive that is moved, narrowed or kept on an " +
		"edited line is not new, and neither text in strings and docs nor `@ts-expect-error` on a new line of a test counts.",
	Example: gate.Example{
		Path:   "src/users.ts",
		Before: "export const label = (user: User) => user.name;\n",
		After:  "// @ts-ignore\nexport const label = (user: User) => user.nickname;\n",
	},
	Cure: "Fix what the tool reports and remove the directive. If the tool is wrong, name the one rule, give the reason, and ask a maintainer to accept the finding.",
	BlindSpots: "Directives of tools that Gauntlet does not know, or with a project's own marker. Casts such as `as any`. " +
		"New code inside a region or file that was already silenced. Formatter and spelling directives are left alone on purpose.",
}

// fileClaims is what one changed file's directives claim on each side.
type fileClaims struct {
	// released are the base's claims, and added the head's that the file's own past does not explain.
	released, added []*claim
}

func run(ctx context.Context, in *scan.Input) ([]gate.Finding, error) {
	files := slices.DeleteFunc(slices.Clone(in.Files), func(file git.File) bool { return holdsNoCode(file.Path()) })
	added, errAdded := addedDirectives(ctx, in, files)
	removed, errRemoved := removedOptIns(ctx, in, files)
	// Both read the same files, so one error names those that cannot be read.
	return append(added, removed...), cmp.Or(errAdded, errRemoved)
}

func addedDirectives(ctx context.Context, in *scan.Input, files []git.File) ([]gate.Finding, error) {
	compared, err := scan.Map(ctx, files, func(file git.File) (fileClaims, error) {
		claims, err := compare(ctx, in, file, in.After)
		if len(claims.added) == 0 {
			claims.released = nil // Most changes never need them, and they hold the whole file.
		}
		return claims, err
	})
	var added []*claim
	for _, claims := range compared {
		added = append(added, claims.added...)
	}
	if len(added) == 0 {
		return nil, err
	}

	// A file that cannot be read here only fails to excuse a directive.
	sources, _ := scan.Map(ctx, files, func(file git.File) (fileClaims, error) { return compare(ctx, in, file, in.Before) })
	var released []*claim
	for i, claims := range sources {
		if compared[i].released != nil {
			claims = compared[i]
		}
		released = append(released, claims.released...)
	}
	return report(unexplained(ctx, released, added, moved), in.Settings.ExplainedSuppressions == gate.Warn), err
}

// compare reads both sides of a file, if the given side may hold a directive.
func compare(ctx context.Context, in *scan.Input, file git.File, side func(git.File) ([]byte, error)) (fileClaims, error) {
	text, err := side(file)
	if isCode := suite.IsCodePath(strings.ToLower(file.Path())); !isCode && (errors.Is(err, git.ErrTooLarge) || source.IsBinary(text)) {
		return fileClaims{}, nil
	}
	if err != nil || !mayHoldDirective(text) {
		return fileClaims{}, err
	}
	before, errBefore := read(ctx, file, file.Old.Path, in.Before)
	after, errAfter := read(ctx, file, file.New.Path, in.After)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return fileClaims{}, err
	}
	before.other, after.other = after, before
	released := claimsOf(before.directives)
	added := unexplained(ctx, released, claimsOf(after.directives), withinFile...)
	added = slices.DeleteFunc(added, func(c *claim) bool { return c.isHonestLabel() || c.assertsAType() })
	return fileClaims{released, added}, nil
}

func read(ctx context.Context, file git.File, name string, side func(git.File) ([]byte, error)) (*version, error) {
	text, err := side(file)
	if err != nil {
		return nil, err
	}
	if holdsNoCode(name) {
		text = nil // A directive in a document did nothing until the file was renamed.
	}
	lexed, err := lex.Read(ctx, name, text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return readVersion(lexed), nil
}

// mayHoldDirective spares the parser: some marker matches near its hint.
func mayHoldDirective(text []byte) bool {
	const before, after = 80, 240
	for at, hint := range known().hints.All(text) {
		near := text[max(at-before, 0):min(at+after, len(text))]
		for _, f := range known().byHint[hint] {
			// A configuration comment may list any number of rules before the one that it turns off.
			if f.marker().Match(near) || hint == "eslint" && bytes.Contains(near, []byte("/*")) {
				return true
			}
		}
	}
	return false
}

func holdsNoCode(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".mdx", ".markdown", ".rst", ".adoc", ".txt", ".org", ".tex", ".txtar", ".patch", ".diff", ".snap", ".golden", ".stderr",
		".json", ".jsonl", ".lock", ".sum", ".map", ".csv", ".tsv", ".log", ".po", ".svg", ".mdc", ".cursorrules":
		return true
	case "":
		// The build wrappers are written by their tools.
		return slices.Contains([]string{"README", "CHANGELOG", "CHANGES", "NEWS", "LICENSE", "CONTRIBUTING", "gradlew", "mvnw"}, path.Base(name))
	default:
		return false
	}
}

// isHonestLabel reports whether a mark such as "generated" is on code that is new.
func (d *directive) isHonestLabel() bool {
	return d.form.is(label) && !d.in.other.cameFrom(d.in)
}

// assertsAType reports whether the directive is how a test says "this must not compile".
func (d *directive) assertsAType() bool {
	if !strings.EqualFold(d.span.Of(d.in.Text), "@ts-expect-error") {
		return false
	}
	name := strings.ToLower(d.in.Path)
	if typeTestPath().MatchString(name) {
		return true
	}
	// On a line that compiled before, it hides a break.
	return suite.IsTestPath(d.in.Path) && !d.survives()
}

var typeTestPath = lex.Pattern(`(?:^|[/._-])(?:(?:tests?|specs?)[._-](?:d|dts|types?)|(?:types?|dts|typings?)[._-]?(?:tests?|specs?)|tst|dtslint)[/._-]`)

func report(claims []*claim, explainedOnlyWarn bool) []gate.Finding {
	var findings []gate.Finding
	for i, c := range claims {
		if i > 0 && claims[i-1].directive == c.directive {
			continue
		}
		finding := rule.Finding("")
		finding.Path, finding.Line, finding.After = c.in.Path, c.line, c.excerpt()
		verb := "A new directive silences"
		if at := slices.IndexFunc(c.in.other.directives, c.widens); at >= 0 {
			verb, finding.Before = "A directive was widened to silence", c.in.other.directives[at].excerpt()
		} else if c.survives() && !c.isBroad() {
			finding.Before = lex.Excerpt(c.subject())
		}
		finding.Message = fmt.Sprintf("%s %s %s.", verb, c.silenced(newRules(claims[i:])), c.extent())
		if explainedOnlyWarn && c.explained && len(c.rules) > 0 && !c.isBroad() && c.last == c.target {
			finding.Blocking = false
		}
		findings = append(findings, finding)
	}
	return findings
}

func (d *directive) widens(old *directive) bool {
	return old.form.tool == d.form.tool && old.subject() == d.subject() && len(d.in.places[d.subject()]) == 1
}

// newRules lists the rules that the first claim's directive did not silence before.
func newRules(claims []*claim) (rules []string) {
	for _, c := range claims {
		if c.directive != claims[0].directive {
			break
		}
		rules = append(rules, c.rule)
	}
	return rules
}

func (d *directive) silenced(rules []string) string {
	if len(d.rules) == 0 {
		return string(d.form.kind) + " checks"
	}
	return fmt.Sprintf("%s checks (%s)", d.form.kind, lex.Excerpt(strings.Join(rules, ", ")))
}

func (d *directive) extent() string {
	switch {
	case d.scope == wholeFile:
		return "for the whole file"
	case d.scope == region && d.last == d.in.Lines():
		return "for the rest of the file"
	case d.last > d.target:
		return fmt.Sprintf("on lines %d to %d", d.target, d.last)
	default:
		return fmt.Sprintf("on line %d", d.target)
	}
}
