package command

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Command is what a command line does. At most one of Tasks, Scripts and File is set.
type Command struct {
	Checks []Check
	Tasks  []TaskCall
	// Scripts are pieces of shell that it runs.
	Scripts []string
	// File is a path that it executes, with Args.
	File string
	Args []string
	// Env holds the NAME=value words before the program.
	Env []string
	// Dir is the folder that it changes to first.
	Dir string
	// Races says that one of its Tasks or Scripts alone decides its status.
	Races bool
	// Known says that the program is a known tool, though it may check nothing here.
	Known bool
}

// wrappers run the command that follows them. Each lists its flags that take a value.
var wrappers = []struct{ call, valued string }{
	{"env|cross-env|cross-env-shell|time|sudo|exec|command|nice|nohup|corepack|xargs|retry", "-u -n -I -P"},
	{"npx|pnpx|bunx|uvx", "-p --package --from --with --python"},
	{"npm|pnpm|yarn|bun|bundle|composer|mise exec|dlx|x", "--package"},
	{"uv|poetry|pipenv|pipx|rye|conda|rustup|devbox|dotenvx|doppler|op run", "-C -P --env-file --with-requirements --with-editable --no-extra --index --cache-dir --color --config-file --with --group --extra --python -p --only-group --no-group --project --package --directory --spec -n -e -f --resolution"},
	{"uv tool run", "--with --from"},
	{"go run|tool", "-modfile"},
	{"xvfb-run|dotenv|env-cmd|timeout", "-f -s -e -n -k --server-args"},
	{"python|python2|python3|py|pypy3|php", "-W -X -d"},
	{"coverage run", "--source --omit --include --rcfile --data-file --context"},
	{"nyc|c8", "--reporter -r --lines --branches --functions --statements --include --exclude -x -n --require -o"},
}

var (
	assignment     = regexp.MustCompile(`^[A-Za-z_]\w*=`)
	wrapperOperand = regexp.MustCompile(`^(\d+[smh]?|stable|nightly)$`)
	unknownProgram = regexp.MustCompile(`^\$\{?(\w+)\}?$`)
	pythonVersion  = regexp.MustCompile(`^python3\.\d+$`)
)

// Identify reads a command line. isHook says that pre-commit runs it.
func Identify(words []string, isHook bool) Command {
	var c Command
	for len(words) > 0 {
		if assignment.MatchString(words[0]) {
			c.Env, words = append(c.Env, words[0]), words[1:]
			continue
		}
		if variable := unknownProgram.FindStringSubmatch(words[0]); variable != nil && len(words) > 1 {
			return c.guessProgram(strings.ToLower(variable[1]), words[1:])
		}
		executable := words[0]
		words = c.normalise(words)
		check, recognised := known(words, isHook)
		if recognised {
			if c.Known = true; check.Name != "" && !onlyBenchmarks(check) {
				if words[0] == "gotestsum" {
					check.Args = gotestsumArguments(check.Args)
				}
				c.Checks = append(c.Checks, check)
			}
			return c
		}
		inner, wrapped := c.unwrap(words)
		if !wrapped {
			c.delegate(executable, words)
			break
		}
		words = inner
	}
	return c
}

// normalise gives the program its plain name, and takes out what comes before its subcommand.
func (c *Command) normalise(words []string) []string {
	words = slices.Concat([]string{pythonVersion.ReplaceAllString(programName(words[0]), "python")}, words[1:])
	if words[0] == "cargo" && len(words) > 1 && (strings.HasPrefix(words[1], "+") || strings.HasPrefix(words[1], "$")) {
		words = slices.Delete(words, 1, 2)
	}
	if at := slices.Index(words, "-C"); words[0] == "go" && (at == 1 || at == 2) && len(words) > at+1 {
		c.Dir = path.Join(c.Dir, words[at+1])
		words = slices.Delete(words, at, at+2)
	}
	return words
}

// guessProgram reads a command whose program is in a variable that is not known.
// The variable may be named after it, wrap it, or be given a check's name.
func (c Command) guessProgram(variable string, args []string) Command {
	for _, words := range [][]string{slices.Concat([]string{variable}, args), skipFlags(args, "")} {
		if guess := Identify(words, false); guess.Known || len(guess.Tasks) > 0 || guess.File != "" {
			guess.Env = append(c.Env, guess.Env...)
			return guess
		}
	}
	c.Checks = Guess(args[0], "", args[1:])
	return c
}

// gotestsumArguments gives its packages as operands, as `go test` takes them.
func gotestsumArguments(args []string) []string {
	values, _, passed := options(args, "--packages")
	packages := strings.Fields(strings.Join(values["--packages"], " "))
	if len(packages)+len(passed) == 0 {
		packages = []string{"./..."}
	}
	return slices.Concat(packages, args)
}

func onlyBenchmarks(check Check) bool {
	return check.Name == "go" && hasAny(check.Args, "-bench") && hasAny(check.Args, "-run")
}

func (c *Command) unwrap(words []string) (inner []string, ok bool) {
	if words[0] == "command" && hasAny(words, "-v -V") {
		return nil, true
	}
	if inner, ok := containerCommand(words); ok {
		return inner, true
	}
	if at := slices.IndexFunc(words, func(word string) bool { return word == "--command" || word == "-c" }); words[0] == "nix" && at > 0 {
		return words[at+1:], true
	}
	for _, w := range wrappers {
		rest, ok := cutCall(words, w.call)
		if !ok && (words[0] == "uv" || words[0] == "poetry") {
			// These take flags before the subcommand too.
			later := skipFlags(words[1:], w.valued)
			rest, ok = cutCall(slices.Concat(words[:1], later), w.call)
			rest = slices.Concat(words[1:len(words)-len(later)], rest)
		}
		if !ok {
			continue
		}
		inner = skipFlags(rest, w.valued)
		if len(inner) > 0 && wrapperOperand.MatchString(inner[0]) {
			inner = inner[1:]
		}
		c.noteWrapper(words[0], rest[:len(rest)-len(inner)], w.valued)
		return inner, true
	}
	return nil, false
}

var optimizeFlag = regexp.MustCompile(`^-[bBdEiIqsSuv]*O`)

// noteWrapper keeps what a wrapper's own flags do to the command that it runs.
func (c *Command) noteWrapper(name string, flags []string, valued string) {
	values, _, _ := options(flags, valued)
	switch name {
	case "nyc", "c8":
		c.Checks = append(c.Checks, Check{Name: "nyc", Program: "nyc", Kind: Coverage, Args: flags})
	case "uv", "poetry":
		c.Dir = path.Join(c.Dir, cmp.Or(valuesOf(values, "--directory -C")...))
	case "python", "python2", "python3", "py", "pypy3":
		filters := values["-W"]
		for _, flag := range flags {
			if filter, ok := strings.CutPrefix(flag, "-W"); ok && filter != "" {
				filters = append(filters, filter)
			} else if optimizeFlag.MatchString(flag) {
				c.Env = append(c.Env, "PYTHONOPTIMIZE=1")
			}
		}
		if len(filters) > 0 {
			c.Env = append(c.Env, "PYTHONWARNINGS="+strings.Join(filters, ","))
		}
	}
}

// containerCommand finds the known command that a container is told to run.
func containerCommand(words []string) ([]string, bool) {
	if !slices.Contains([]string{"docker", "podman", "docker-compose"}, words[0]) || !hasAny(words, "run exec") {
		return nil, false
	}
	for i := 2; i < len(words); i++ {
		if _, recognised := known(words[i:], false); recognised || runners[words[i]] != nil || words[i] == "sh" || words[i] == "bash" {
			return words[i:], true
		}
	}
	return nil, true
}

func skipFlags(words []string, valued string) []string {
	for len(words) > 0 && strings.HasPrefix(words[0], "-") {
		if len(words) > 1 && slices.Contains(strings.Fields(valued), words[0]) {
			words = words[1:]
		}
		words = words[1:]
	}
	return words
}

var scriptFile = regexp.MustCompile(`\.(sh|bash|py|[cm]?[jt]s|rb|php|ps1)$`)

func (c *Command) delegate(executable string, words []string) {
	name, args := words[0], words[1:]
	switch {
	case runners[name] != nil:
		runners[name](c, name, args)
	case slices.Contains([]string{"bash", "sh", "zsh", "dash", "source", ".", "node", "tsx", "ts-node", "ruby", "pwsh"}, name):
		rest := skipFlags(args, "-o -eo -euo -r --require --import")
		if len(rest) == 0 || hasAny(args[:len(args)-len(rest)], "-n") {
			return
		}
		if flags := args[:len(args)-len(rest)]; hasAny(flags, "-c -ec -lc -xc -exc -euc") {
			c.Scripts = []string{shellPrelude(flags) + rest[0]}
		} else if inner := Identify(rest, false); inner.Known && strings.Contains(rest[0], "node_modules/") {
			c.Checks = append(c.Checks, inner.Checks...)
		} else {
			c.File, c.Args = rest[0], rest[1:]
		}
	case strings.Contains(executable, "/") || scriptFile.MatchString(name):
		c.File, c.Args = path.Clean(executable), args
	}
}

func shellPrelude(flags []string) string {
	prelude := ""
	if slices.ContainsFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, "-e") }) {
		prelude = "set -e; "
	}
	if slices.Contains(flags, "pipefail") {
		prelude += "set -o pipefail; "
	}
	return prelude
}
