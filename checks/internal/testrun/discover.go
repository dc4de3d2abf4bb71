package testrun

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
)

// Source is the content of a revision.
type Source interface {
	Read(name string) ([]byte, error)
	// Exists reports whether there is a file or folder of that name.
	Exists(name string) bool
}

// Invocation is one call of a known runner behind a pinned command.
type Invocation struct {
	runner *runner
	scope  script.Scope
	// launcher is the words up to the runner's own arguments.
	launcher, args []script.Word
	// Builds are the scripts that the command runs first to build the code.
	Builds []string
}

// Runner is the runner's name.
func (i Invocation) Runner() string { return i.runner.name }

// Dir is where the runner runs, relative to the repository's root.
func (i Invocation) Dir() string { return i.scope.Dir }

// String is the runner's command line.
func (i Invocation) String() string { return strings.TrimSpace(i.line(i.args, "")) }

// Limits on scripts that call scripts.
const (
	maxDepth = 8
	maxCalls = 2000
)

// Discover finds the known runners that a command calls, through package
// scripts, make targets and wrappers such as npx. It also returns the scope
// that the command leaves.
func Discover(command string, scope script.Scope, source Source) ([]Invocation, script.Scope) {
	d := &discovery{source: source}
	scope = d.script(command, scope, 0)
	return d.found, scope
}

type discovery struct {
	source Source
	found  []Invocation
	builds []string
	calls  int
}

func (d *discovery) script(text string, scope script.Scope, depth int) script.Scope {
	calls, after := script.Calls(text, scope)
	for _, call := range calls {
		if d.calls++; call.Scope.Dir != "" && depth < maxDepth && d.calls < maxCalls {
			d.call(call, depth+1)
		}
	}
	return after
}

var (
	// wrappers run the command that follows their own options.
	wrappers = []string{
		"npx", "bunx", "pnpx", "pnpm", "yarn", "npm", "env", "cross-env", "dotenv", "timeout", "nice", "exec", "xvfb-run",
		"uv", "poetry", "pipenv", "pdm", "hatch", "coverage", "c8", "nyc", "node",
	}
	python    = regexp.MustCompile(`^python[\d.]*$`)
	buildStep = regexp.MustCompile(`\b(build|compile|generate|codegen|tsc|tsup|esbuild|rollup|webpack|babel|protoc|cmake)\b`)
)

// IsBuild reports whether a command looks as if it makes files that tests need.
func IsBuild(command string) bool {
	return buildStep.MatchString(command) && !strings.Contains(command, "--noEmit") && !strings.Contains(command, "docker")
}

func (d *discovery) call(call script.Call, depth int) {
	program := path.Base(call.Words[0].Value)
	if (program == "make" && d.make(call, depth)) || d.packageScript(program, call, depth) {
		return
	}
	wrapped := slices.Contains(wrappers, program) || python.MatchString(program)
	for at := range call.Words {
		if runner, length := recognise(call.Words[at:]); runner != nil {
			d.found = append(d.found, Invocation{
				runner: runner, scope: call.Scope, Builds: slices.Clone(d.builds),
				launcher: call.Words[:at+length], args: call.Words[at+length:],
			})
			return
		}
		if !wrapped || slices.Contains([]string{"install", "add", "i", "pip"}, call.Words[at].Value) {
			break
		}
	}
	if text := script.Join(call.Words); IsBuild(text) {
		d.builds = append(d.builds, call.Scope.Script(text))
	}
}

// packageScript follows `npm test`, `yarn lint` and the like into package.json.
func (d *discovery) packageScript(manager string, call script.Call, depth int) bool {
	if !slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, manager) {
		return false
	}
	name, extra, scope := scriptCall(manager, call)
	for scope.Dir != "" && scope.Dir != path.Dir(scope.Dir) && !d.source.Exists(path.Join(scope.Dir, "package.json")) {
		scope = scope.Enter(script.Words("..")[0])
	}
	var manifest struct{ Scripts map[string]string }
	content, err := d.source.Read(path.Join(scope.Dir, "package.json"))
	if err != nil || json.Unmarshal(content, &manifest) != nil || manifest.Scripts[name] == "" {
		return false
	}
	bins := "$PWD/node_modules/.bin"
	for dir, up := scope.Dir, "/.."; dir != path.Dir(dir); dir, up = path.Dir(dir), up+"/.." {
		bins += ":$PWD" + up + "/node_modules/.bin"
	}
	scope = scope.With(`export PATH="` + bins + `:$PATH" npm_lifecycle_event=` + script.Quote(name))
	d.script(manifest.Scripts["pre"+name], scope, depth)
	d.script(manifest.Scripts[name]+" "+script.Join(extra), scope, depth)
	return true
}

// scriptCall reads a package manager's arguments. The name is "" when they do
// not run one script of one package.
func scriptCall(manager string, call script.Call) (name string, extra []script.Word, scope script.Scope) {
	own, extra := cutAtDashes(call.Words[1:])
	scope = call.Scope
	for _, dir := range flagValues(own, "--prefix", "--cwd", "-C", "--dir") {
		scope = scope.Enter(dir)
	}
	own = without(own, []string{"-s", "--silent", "--if-present"}, []string{"--prefix", "--cwd", "-C", "--dir"})
	if len(own) == 0 || hasFlag(own, "-w", "-ws", "--workspace", "--workspaces", "-r", "--recursive", "--filter", "-F") {
		return "", nil, scope
	}
	switch first := own[0].Value; {
	case (first == "run" || first == "run-script") && len(own) > 1:
		own = own[1:]
	case manager == "bun", manager == "npm" && first != "test" && first != "t":
		return "", nil, scope
	case first == "t":
		own = slices.Concat(script.Words("test"), own[1:])
	}
	if manager != "npm" {
		extra = slices.Concat(own[1:], extra)
	}
	return own[0].Value, extra, scope
}
