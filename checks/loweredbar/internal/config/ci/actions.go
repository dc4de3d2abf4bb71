package ci

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/document"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

var errTooManySteps = fmt.Errorf("it expands to more than %d steps", maxSteps)

// publishedActions gives the command that an action amounts to. {name} is one
// of its inputs, and {*} the others as flags. The first match wins.
var publishedActions = []struct{ uses, command string }{
	{`(^|/)gauntlet(-action)?$`, "gauntlet action {*}"},
	{`golangci-lint-action$`, "golangci-lint run {args} {*}"},
	{`staticcheck-action$`, "staticcheck"},
	{`govulncheck-action$`, "govulncheck"},
	{`securego/gosec$`, "gosec {args}"},
	{`ruff-action$`, "ruff {args} {src}"},
	{`^psf/black$`, "black --check"},
	{`pyright-action$`, "pyright"},
	{`^(pre-commit/action|j178/prek-action)$`, "pre-commit run {extra_args}"},
	{`^actions-rs/(cargo)$`, "cargo {command} {args}"},
	{`clippy-(check|action)$`, "cargo clippy {args}"},
	{`(audit-check|cargo-deny-action|actions-rust-lang/audit)$`, "cargo audit"},
	{`cargo-semver-checks-action$`, "cargo semver-checks"},
	{`^gradle/(gradle-build-action|actions/setup-gradle)$|gradle-command-action$`, "gradle {arguments}"},
	{`^cypress-io/github-action$`, "cypress run"},
	{`codeql-action/analyze$`, "codeql"},
	{`dependency-review-action$`, "dependency-review-action {*}"},
	{`trivy-action$`, "trivy {*}"},
	{`gitleaks-action$`, "gitleaks"},
	{`trufflehog$`, "trufflehog"},
	{`semgrep-action$`, "semgrep"},
	{`zizmor-action$`, "zizmor"},
	{`^snyk/actions/`, "snyk test {args}"},
	{`sonar(cloud|qube)-(github|scan|quality-gate)-action$`, "sonar-scanner {args}"},
	{`hadolint-action$`, "hadolint {*}"},
	{`action-shellcheck$`, "shellcheck {*}"},
	{`size-limit-action$`, "size-limit"},
	{`lighthouse-ci-action$`, "lhci autorun"},
	{`go-test-coverage$`, "go-test-coverage; coverage-action {*}"},
	{`^nick-(fields|invision)/retry$|wretry`, "retry-action {*}\n{command}"},
	{`android-emulator-runner$`, "{script}"},
	{`xvfb(-action)?$|^vmactions/|^cross-platform-actions/`, "{run}"},
	{`cover(age)?|jacoco`, "coverage-action {*}"},
	{`^reviewdog/action-(\w+)$`, "$1"},
	{`(super-linter|megalinter)`, "shared/lint"},
}

var inputReference = regexp.MustCompile(`\{[\w*]+\}`)

// published returns the step that a published action amounts to, if it checks anything.
func (f frame) published(step task.Step, uses, with *document.Node) []task.Step {
	name, _, _ := strings.Cut(strings.ToLower(uses.Text), "@")
	if image, ok := strings.CutPrefix(name, "docker://"); ok {
		name, _, _ = strings.Cut(image, ":")
	}
	for _, action := range publishedActions {
		pattern := regexp.MustCompile(action.uses)
		match := pattern.FindStringSubmatchIndex(name)
		if match == nil {
			continue
		}
		command := string(pattern.ExpandString(nil, action.command, name, match))
		text := inputReference.ReplaceAllStringFunc(command, func(reference string) string {
			if reference != "{*}" {
				return strings.TrimSpace(f.values.expand(with.Get(strings.Trim(reference, "{}")).Value()))
			}
			var flags []string
			for _, input := range with.Fields() {
				if !strings.Contains(command, "{"+input.Key+"}") && !strings.Contains(input.Key, "token") {
					flags = append(flags, script.Quote("--"+input.Key+"="+f.values.expand(input.Text)))
				}
			}
			return strings.Join(flags, " ")
		})
		step.Place, step.Options = task.Place{Path: f.name, Line: uses.Line, Text: text}, strictShell
		step.Dir, step.Name = path.Clean(cmp.Or(f.values.expand(with.Get("working-directory").Value()), ".")), ""
		return []task.Step{step}
	}
	return nil
}
