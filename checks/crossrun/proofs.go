package crossrun

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
	"github.com/gauntlet-gate/gauntlet/checks/internal/testrun"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// pinned is one proof command, with what is known of it.
type pinned struct {
	contract.Command
	contractPath string
	scope        script.Scope
	// head and base are the known runners behind it, by each revision's scripts.
	head, base []testrun.Invocation
	// receipt is the zero value when the proofs were not asked for.
	receipt gate.Receipt
	// builds are the earlier proofs that build the code.
	builds []string
	// afterServer says that its block started something in the background.
	afterServer bool
}

// gave reports whether a receipt is this command's, and not that of another
// block's command with the same text.
func (p *pinned) gave(receipt gate.Receipt) bool {
	return !receipt.Setup && receipt.Command == p.Text && (receipt.Source == "" || receipt.Source == fmt.Sprintf("%s:%d", p.contractPath, p.Line))
}

// revision adapts a tree to what discovery reads.
type revision struct{ *git.Tree }

func (r revision) Exists(name string) bool {
	_, err := r.Stat(name)
	return err == nil
}

func (in Input) top() script.Scope {
	top := script.Scope{Dir: "."}
	if dir := path.Clean(in.Dir); dir != "." {
		return top.Enter(script.Words(dir)[0])
	}
	return top
}

// proofs lists the statements that are proofs, and the scripts of setup.
func (in Input) proofs() (proofs []*pinned, setup []string) {
	for _, command := range in.Settings.Setup {
		setup = append(setup, in.top().Script(command))
	}
	receipts := slices.Clone(in.Receipts)
	var builds []string
	for _, block := range in.Blocks {
		scope, afterServer := in.top(), false
		for _, command := range block.Commands {
			p := &pinned{Command: command, contractPath: block.Path, scope: scope, builds: builds, afterServer: afterServer}
			p.base, _ = testrun.Discover(command.Text, scope, revision{in.Change.Before})
			p.head, scope = testrun.Discover(command.Text, scope, revision{in.Change.After})
			switch role := script.RoleOf(command.Text); {
			case role == script.Background:
				afterServer = true
			case block.Setup:
				setup = append(setup, p.scope.Script(command.Text))
			case role == script.Proof:
				if at := slices.IndexFunc(receipts, p.gave); at >= 0 {
					p.receipt = receipts[at]
					receipts = slices.Delete(receipts, at, at+1)
				}
				if len(p.head) == 0 && (testrun.IsBuild(command.Text) || installs.MatchString(command.Text)) && !p.looksLikeTests() {
					builds = append(slices.Clip(builds), p.scope.Script(command.Text))
				}
				proofs = append(proofs, p)
			}
		}
	}
	return proofs, setup
}

var (
	testWords = regexp.MustCompile(`(?i)(\b|_)(tests?|specs?|check|verify|unittest|rspec|phpunit|pest|mocha|ava|tox|nox|ctest|nextest|gotestsum|ginkgo|bats|jest|vitest|pytest)(\b|_)|\b(gradlew?|mvnw?) .*\b(build|install|package)\b`)
	// lintWords mark a command that judges the tests' form and does not run them.
	lintWords    = regexp.MustCompile(`^(test|\[\[?|!|grep|diff|ls|git) |--check\b|\b(\w*lint\w*|\w*fmt|format|prettier|biome|ruff|mypy|pyright|flake8|black|vet|tsc|type-?check|clippy|cargo check|mod verify)\b`)
	plainTests   = regexp.MustCompile(`\b(npm|pnpm|yarn|make|run|mvnw?|gradlew?|dotnet|mix|swift|rake) .*\btests?\b`)
	browserTests = regexp.MustCompile(`(?i)\b(playwright|cypress|e2e|selenium|curl|wget|docker)\b`)
	localAddress = regexp.MustCompile(`https?://(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])`)
)

func (p *pinned) looksLikeTests() bool {
	return len(p.head) > 0 || plainTests.MatchString(p.Text) || (testWords.MatchString(p.Text) && !lintWords.MatchString(p.Text))
}

// reachesOutside reports whether the command tests something that runs outside
// its tree, and so would see the head's code from any scratch tree.
func (p *pinned) reachesOutside() bool {
	return localAddress.MatchString(p.scope.Script(p.Text)) || (len(p.head) == 0 && (p.afterServer || browserTests.MatchString(p.Text)))
}

func (p *pinned) passed() bool {
	return p.receipt.Status == gate.StatusPass || p.receipt.Command == ""
}

// dirs lists the folders from which the command's output may name files.
func (p *pinned) dirs() []string {
	var dirs []string
	for _, invocation := range p.head {
		dirs = append(dirs, invocation.Dir())
	}
	if len(dirs) == 0 {
		calls, _ := script.Calls(p.Text, p.scope)
		if len(calls) > 0 {
			return []string{path.Clean(calls[len(calls)-1].Scope.Dir)}
		}
		return []string{path.Clean(p.scope.Dir)}
	}
	return slices.Compact(dirs)
}

var interpreter = regexp.MustCompile(`^(bash|sh|node|bun|tsx|deno|python[\d.]*|ruby|perl|php)$`)

// scripts lists the repository's files that the command runs as programs.
func (p *pinned) scripts() []string {
	var names []string
	calls, _ := script.Calls(p.Text, p.scope)
	for _, call := range calls {
		program := call.Words[0].Value
		if interpreter.MatchString(program) && len(call.Words) > 1 {
			program = call.Words[1].Value
		} else if !strings.Contains(program, "/") {
			continue
		}
		names = append(names, path.Join(call.Scope.Dir, program))
	}
	return names
}
