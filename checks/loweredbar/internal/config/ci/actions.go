package ci

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/command"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/document"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

var errTooManySteps = fmt.Errorf("it expands to more than %d steps", maxSteps)

// publishedActions gives the command that an action amounts to. {name} is one
// of its inputs, and {*} the others as flags. The first match wins.
var publishedActions = []struct {
	uses    *regexp.Regexp
	command string
}{
	{regexp.MustCompile(`(^|/)gauntlet(-action)?$`), "gauntlet action {*}"},
	{regexp.MustCompile(`golangci-lint-action$`), "golangci-lint run {args} {*}"},
	{regexp.MustCompile(`^reviewdog/action-golangci-lint$`), "golangci-lint run {golangci_lint_flags}"},
	{regexp.MustCompile(`^isort/isort-action$`), "isort --check"},
	{regexp.MustCompile(`^bufbuild/buf-(lint-|breaking-)?action$`), "buf lint"},
	{regexp.MustCompile(`^anchore/scan-action$`), "grype {*}"},
	{regexp.MustCompile(`^devcontainers/ci$`), "{runCmd}"},
	{regexp.MustCompile(`codeclimate-action$`), "{coverageCommand}"},
	{regexp.MustCompile(`staticcheck-action$`), "staticcheck"},
	{regexp.MustCompile(`govulncheck-action$`), "govulncheck"},
	{regexp.MustCompile(`securego/gosec$`), "gosec {args}"},
	{regexp.MustCompile(`ruff-action$`), "ruff {args} {src}"},
	{regexp.MustCompile(`^psf/black$`), "black --check"},
	{regexp.MustCompile(`pyright-action$`), "pyright"},
	{regexp.MustCompile(`^(pre-commit/action|j178/prek-action)$`), "pre-commit run --all-files {extra_args}"},
	{regexp.MustCompile(`^actions-rs/(cargo)$`), "cargo {command} {args}"},
	{regexp.MustCompile(`clippy-(check|action)$`), "cargo clippy {args}"},
	{regexp.MustCompile(`(audit-check|cargo-deny-action|actions-rust-lang/audit)$`), "cargo audit"},
	{regexp.MustCompile(`cargo-semver-checks-action$`), "cargo semver-checks"},
	{regexp.MustCompile(`^gradle/(gradle-build-action|actions/setup-gradle)$|gradle-command-action$`), "gradle {arguments}"},
	{regexp.MustCompile(`^cypress-io/github-action$`), "cypress run"},
	{regexp.MustCompile(`codeql-action/analyze$`), "codeql"},
	{regexp.MustCompile(`dependency-review-action$`), "dependency-review-action {*}"},
	{regexp.MustCompile(`trivy-action$`), "trivy {*}"},
	{regexp.MustCompile(`gitleaks-action$`), "gitleaks"},
	{regexp.MustCompile(`trufflehog$`), "trufflehog"},
	{regexp.MustCompile(`semgrep-action$`), "semgrep"},
	{regexp.MustCompile(`zizmor-action$`), "zizmor"},
	{regexp.MustCompile(`^snyk/actions/`), "snyk test {args}"},
	{regexp.MustCompile(`sonar(cloud|qube)-(github|scan|quality-gate)-action$`), "sonar-scanner {args}"},
	{regexp.MustCompile(`hadolint-action$`), "hadolint {*}"},
	{regexp.MustCompile(`action-shellcheck$`), "shellcheck {*}"},
	{regexp.MustCompile(`size-limit-action$`), "size-limit"},
	{regexp.MustCompile(`lighthouse-ci-action$`), "lhci autorun"},
	{regexp.MustCompile(`go-test-coverage$`), "go-test-coverage; coverage-action {*}"},
	{regexp.MustCompile(`^nick-(fields|invision)/retry$|wretry`), "{command}"},
	{regexp.MustCompile(`android-emulator-runner$`), "{script}"},
	{regexp.MustCompile(`xvfb(-action)?$|^vmactions/|^cross-platform-actions/`), "{run}"},
	{regexp.MustCompile(`cover(age)?|jacoco`), "coverage-action {*}"},
	{regexp.MustCompile(`^reviewdog/action-(\w+)$`), "$1"},
	{regexp.MustCompile(`(super-linter|megalinter)`), "shared/lint"},
}

var inputReference = regexp.MustCompile(`\{[\w*]+\}`)

// published returns the step that a published action amounts to, if it checks anything.
func (f frame) published(step task.Step, uses, with *document.Node) []task.Step {
	name, _, _ := strings.Cut(strings.ToLower(uses.Text), "@")
	if image, ok := strings.CutPrefix(name, "docker://"); ok {
		name, _, _ = strings.Cut(image, ":")
	}
	template := commandOf(name)
	if template == "" {
		return nil
	}
	text := inputReference.ReplaceAllStringFunc(template, func(reference string) string {
		if reference != "{*}" {
			return strings.TrimSpace(f.values.expand(with.Get(strings.Trim(reference, "{}")).Value()))
		}
		var flags []string
		for _, input := range with.Fields() {
			if !strings.Contains(template, "{"+input.Key+"}") && input.Key != "version" && !strings.Contains(input.Key, "token") {
				flags = append(flags, script.Quote("--"+input.Key+"="+f.values.expand(input.Text)))
			}
		}
		return strings.Join(flags, " ")
	})
	if attempts := cmp.Or(with.Get("max_attempts"), with.Get("attempt_limit")); attempts != nil {
		step.Retry = task.Place{Path: f.name, Line: attempts.Line, Text: "--max_attempts=" + f.values.expand(attempts.Text)}
	}
	step.Place, step.Options = task.Place{Path: f.name, Line: uses.Line, Text: text}, strictShell
	step.Dir, step.Name = path.Clean(cmp.Or(f.values.expand(with.Get("working-directory").Value()), ".")), ""
	return []task.Step{step}
}

func commandOf(name string) string {
	for _, action := range publishedActions {
		if match := action.uses.FindStringSubmatchIndex(name); match != nil {
			return string(action.uses.ExpandString(nil, action.command, name, match))
		}
	}
	// Its inputs are not known, so it is a check of the program's kind with no flags to compare.
	if program := command.ProgramOfAction(path.Base(name)); program != "" {
		return "shared/" + program + "-action"
	}
	return ""
}
