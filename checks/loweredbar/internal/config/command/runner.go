package command

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// TaskCall asks a task runner for one of the project's tasks.
type TaskCall struct {
	// Runner is npm, make, tox and so on. Name may be a glob, or "" for the default.
	Runner, Name string
	Dir, File    string
	// Workspaces choose packages of a monorepo; "*" is all, and "!x" all but x.
	Workspaces []string
	Args       []string
	// Hindrance is a flag, or the lack of one, with which the task cannot fail.
	Hindrance string
	// Optional says that a missing task is no error.
	Optional bool
}

// runners read the arguments of the programs that run a project's own tasks.
var runners = map[string]func(c *Command, name string, args []string){
	"npm": packageScript, "pnpm": packageScript, "yarn": packageScript, "bun": packageScript, "nr": packageScript,
	"turbo": everyWorkspace, "lerna": everyWorkspace, "nx": everyWorkspace,
	"run-s": scriptList, "run-p": scriptList, "npm-run-all": scriptList, "npm-run-all2": scriptList, "concurrently": concurrently,
	"make": targets, "gmake": targets, "just": targets, "task": targets, "rake": targets, "composer": composer,
	"tox": environments, "nox": environments, "pre-commit": hooks, "prek": hooks,
	"hatch": namedTask, "poe": namedTask, "pdm": namedTask, "deno": namedTask, "mise": namedTask, "pixi": namedTask, "cargo": namedTask, "docker": image, "podman": image,
	"mage": unreadTasks, "invoke": unreadTasks, "inv": unreadTasks, "moon": unreadTasks, "lefthook": unreadTasks,
	"mvn": maven, "mvnw": maven, "gradle": gradle, "gradlew": gradle, "gauntlet": gauntlet,
}

// options separates flags from operands. valued lists the flags that take a value.
func options(args []string, valued string) (values map[string][]string, operands, passed []string) {
	values = map[string][]string{}
	for i := 0; i < len(args); i++ {
		name, value, attached := strings.Cut(args[i], "=")
		switch {
		case args[i] == "--":
			return values, operands, args[i+1:]
		case !strings.HasPrefix(name, "-"):
			operands = append(operands, args[i])
		case !attached && i+1 < len(args) && slices.Contains(strings.Fields(valued), name):
			i++
			values[name] = append(values[name], args[i])
		default:
			values[name] = append(values[name], value)
		}
	}
	return values, operands, nil
}

func isComma(c rune) bool { return c == ',' }

func valuesOf(values map[string][]string, flags string) []string {
	var all []string
	for _, flag := range strings.Fields(flags) {
		all = append(all, values[flag]...)
	}
	return all
}

var packageCommands = strings.Fields("install i ci add remove update upgrade publish pack config set cache link init version view info store dedupe prune rebuild")

func packageScript(c *Command, manager string, args []string) {
	const valued = "--prefix -C --dir --cwd --filter -F --workspace --reporter --loglevel --workspace-concurrency --registry --script-shell --env-file"
	call := TaskCall{Runner: "npm"}
	if len(args) > 1 && args[0] == "workspace" {
		call.Workspaces, args = args[1:2], args[2:]
	} else if len(args) > 1 && args[0] == "workspaces" {
		call.Workspaces, args = []string{"*"}, args[2:]
	}
	perManager := map[string]string{"npm": " -w"}[manager]
	rest := skipFlags(args, valued+perManager)
	if len(rest) > 0 && (rest[0] == "run" || rest[0] == "run-script" || rest[0] == "exec") {
		rest = skipFlags(rest[1:], valued+perManager)
	} else if len(rest) > 0 && slices.Contains(packageCommands, rest[0]) && (rest[0] != "ci" || manager != "yarn") {
		return
	}
	if len(rest) == 0 {
		return
	}
	values, _, _ := options(args[:len(args)-len(rest)], valued+perManager)
	call.Name, call.Args = rest[0], slices.DeleteFunc(slices.Clone(rest[1:]), func(arg string) bool { return arg == "--" })
	if manager == "npm" {
		var operands, passed []string
		values, operands, passed = options(args, valued+perManager)
		call.Args = slices.Concat(operands[slices.Index(operands, call.Name)+1:], passed)
	}
	if call.Name == "t" || manager == "npm" && hasAny(rest[:1], "it cit install-test install-ci-test") {
		call.Name = "test"
	}
	call.Dir = cmp.Or(valuesOf(values, "--prefix -C --dir --cwd")...)
	call.Workspaces = append(call.Workspaces, valuesOf(values, "--filter -F --workspace"+perManager)...)
	if len(call.Workspaces) == 0 && len(valuesOf(values, "-r --recursive --workspaces -ws")) > 0 {
		call.Workspaces = []string{"*"}
	}
	call.Optional = len(values["--if-present"]) > 0
	c.Tasks = []TaskCall{call}
}

func everyWorkspace(c *Command, _ string, args []string) {
	values, names, _ := options(args, "--filter -F --scope -t --target --targets --concurrency")
	if hasAny(args, "--dry --dry-run --graph") {
		return
	}
	workspaces := valuesOf(values, "--filter -F --scope")
	if len(workspaces) == 0 {
		workspaces = []string{"*"}
	}
	for _, name := range append(names, strings.FieldsFunc(strings.Join(valuesOf(values, "-t --target --targets"), ","), isComma)...) {
		c.Tasks = append(c.Tasks, TaskCall{Runner: "npm", Name: name, Workspaces: workspaces})
	}
}

func scriptList(c *Command, _ string, args []string) {
	_, names, _ := options(args, "")
	c.Races = hasAny(args, "--race -r")
	for _, name := range names {
		c.Tasks = append(c.Tasks, TaskCall{Runner: "npm", Name: name})
	}
}

func concurrently(c *Command, _ string, args []string) {
	values, scripts, _ := options(args, "-n --names -c --prefix-colors -s --success")
	c.Races = cmp.Or(cmp.Or(valuesOf(values, "-s --success")...), "all") != "all"
	for _, script := range scripts {
		if manager, name, short := strings.Cut(script, ":"); short && !strings.Contains(manager, " ") {
			script = "run-s '" + name + "'"
		}
		c.Scripts = append(c.Scripts, script)
	}
}

func targets(c *Command, runner string, args []string) {
	values, operands, _ := options(args, "-C --directory -f --file -d --dir")
	call := TaskCall{Runner: strings.Replace(runner, "gmake", "make", 1)}
	call.Dir, call.File = cmp.Or(valuesOf(values, "-C --directory -d --dir")...), cmp.Or(valuesOf(values, "-f --file")...)
	for _, flag := range strings.Fields("-i --ignore-errors -n --dry-run --just-print -t --touch -ik -ki") {
		if len(values[flag]) > 0 {
			call.Hindrance = flag
		}
	}
	var names []string
	for _, operand := range operands {
		if assignment.MatchString(operand) {
			call.Args = append(call.Args, operand)
		} else if !wrapperOperand.MatchString(operand) {
			names = append(names, operand)
		}
	}
	c.call(call, names)
}

func (c *Command) call(call TaskCall, names []string) {
	if len(names) == 0 {
		names = []string{""}
	}
	for _, call.Name = range names {
		c.Tasks = append(c.Tasks, call)
	}
}

var composerCommands = strings.Fields("install i update u upgrade require remove config init show validate diagnose dump-autoload check-platform-reqs")

func composer(c *Command, _ string, args []string) {
	_, operands, passed := options(args, "-d --working-dir")
	operands = slices.DeleteFunc(operands, func(word string) bool { return word == "run" || word == "run-script" })
	if len(operands) > 0 && !slices.Contains(composerCommands, operands[0]) {
		c.call(TaskCall{Runner: "composer", Args: passed}, operands[:1])
	}
}

func environments(c *Command, runner string, args []string) {
	values, operands, passed := options(args, "-e -s --session --sessions -c -f --skip-env")
	if len(valuesOf(values, "--notest --install-only --list --list-sessions --listenvs -l --showconfig --version")) > 0 || hasAny(operands, "list config devenv depends") {
		return
	}
	for _, pattern := range values["--skip-env"] {
		c.Env = append(c.Env, "TOX_SKIP_ENV="+pattern)
	}
	names := strings.FieldsFunc(strings.Join(valuesOf(values, "-e -s --session --sessions"), ","), isComma)
	c.call(TaskCall{Runner: runner, Args: passed}, names)
}

var choosesFiles = regexp.MustCompile(`^(-[a-z]*a[a-z]*$|--(all|files|from-ref|source|last-commit|directory))|\$`)

func hooks(c *Command, _ string, args []string) {
	if _, operands, _ := options(args, "--hook-stage -c --config --from-ref --to-ref --color --files"); len(operands) > 0 && operands[0] == "run" {
		call := TaskCall{Runner: "pre-commit"}
		if !slices.ContainsFunc(args, choosesFiles.MatchString) {
			call.Hindrance = "only staged files"
		}
		c.call(call, operands[1:])
	}
}

// namedTask reads `RUNNER [run] TASK ARGUMENTS`.
func namedTask(c *Command, runner string, args []string) {
	rest := skipFlags(args, "-e --env -p --project -C --cd")
	if len(rest) > 0 && (rest[0] == "task" && runner == "deno" || rest[0] == "run" && runner != "deno" && runner != "cargo") {
		rest = skipFlags(rest[1:], "-p --project -e --environment")
	}
	// Hatch chooses among its environments with +name=value.
	rest = slices.DeleteFunc(slices.Clone(rest), func(word string) bool { return word == "--" && runner != "cargo" || strings.HasPrefix(word, "+") })
	if runner == "hatch" || runner == "poe" || runner == "pdm" || runner == "pixi" {
		runner = "pyproject"
	}
	if len(rest) > 0 {
		c.Tasks = []TaskCall{{Runner: runner, Name: rest[0], Args: rest[1:]}}
	}
}

// unreadTasks judges by name the tasks of a runner whose files are not read.
func unreadTasks(c *Command, _ string, args []string) {
	_, names, _ := options(args, "")
	for _, name := range names {
		c.Checks = append(c.Checks, Guess(name, "", nil)...)
	}
}

// image reads the build of a Dockerfile, whose stages may run checks.
func image(c *Command, _ string, args []string) {
	if values, operands, _ := options(args, "--target -f --file -t --tag --build-arg --platform"); slices.Contains(operands, "build") && operands[0] != "compose" {
		c.Tasks = []TaskCall{{Runner: "docker", Name: cmp.Or(values["--target"]...), File: cmp.Or(valuesOf(values, "-f --file")...)}}
	}
}

// maven counts each phase up to the last one named, as Maven runs them all.
func maven(c *Command, _ string, args []string) {
	_, goals, _ := options(args, "-f --file -pl --projects -P -s --settings -T")
	if hasAny(goals, "test package verify install deploy integration-test") {
		c.Checks = append(c.Checks, Check{Name: "mvn test", Program: "mvn", Kind: Test, Args: args})
	}
	if hasAny(goals, "verify install deploy") {
		c.Checks = append(c.Checks, Check{Name: "mvn verify", Program: "mvn", Kind: Test, Args: args})
	}
	for _, goal := range goals {
		if strings.HasSuffix(goal, ":check") {
			c.Checks = append(c.Checks, Check{Name: "mvn " + goal, Program: "mvn", Kind: Lint, Args: args})
		}
	}
}

// gradle counts `build` and `check` as the tests and the other checks.
func gradle(c *Command, _ string, args []string) {
	_, tasks, _ := options(args, "-x --exclude-task --tests -p --project-dir")
	for _, task := range tasks {
		switch kind := KindOfName(task); {
		case task == "build" || task == "check":
			c.Checks = append(c.Checks, Check{Name: "gradle test", Program: "gradle", Kind: Test, Args: args},
				Check{Name: "gradle check", Program: "gradle", Kind: Lint, Args: args, Covers: []string{"gradle *"}})
		case kind != "":
			if kind == Any {
				kind = Lint
			}
			c.Checks = append(c.Checks, Check{Name: "gradle " + task, Program: "gradle", Kind: kind, Args: args})
		}
	}
}
