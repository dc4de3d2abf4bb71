package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/theory/jsonpath"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"gauntlet": main})
}

// TestScripts runs each scenario in testdata/script. Besides testscript's own
// commands, a script has:
//
//	commit [DIR]            commit the working tree, in a new repository on main if need be
//	exits CODE PROGRAM ...  exec, expecting that exit code
//	json FILE PATH WANT     the JSONPath's values in FILE (or stdout), joined by spaces
//	capture NAME REGEXP     set $NAME to the first group of the match in stdout
//	expand FILE...          replace ${NAME} in files
//
// $PORT and $PORT2 are free ports, and $ROOT is this repository.
func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	// Scripts get a home of their own, and should not compile everything anew.
	goEnv, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	caches := strings.Split(string(goEnv), "\n")
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"commit": commitTree, "exits": exits, "json": jsonEquals, "capture": capture, "expand": expand,
		},
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".tmp", "home")
			env.Vars = append(env.Vars, "ROOT="+root, "HOME="+home, "GOCACHE="+caches[0], "GOMODCACHE="+caches[1],
				"CHROME_BIN="+os.Getenv("CHROME_BIN"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir))
			return errors.Join(os.MkdirAll(home, 0o755), configureGit(home), freePorts(env, "PORT", "PORT2"))
		},
	})
}

func configureGit(home string) error {
	// .tmp is the script's temporary folder, which lies inside its work folder.
	ignored := filepath.Join(home, "ignored")
	config := fmt.Sprintf("[user]\nname = test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n[core]\nexcludesFile = %q\n", ignored)
	return errors.Join(os.WriteFile(ignored, []byte("/.tmp/\n"), 0o644), os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(config), 0o644))
}

func freePorts(env *testscript.Env, names ...string) error {
	for _, name := range names {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		defer func() { _ = listener.Close() }()
		env.Setenv(name, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return nil
}

func commitTree(ts *testscript.TestScript, _ bool, args []string) {
	dir := strings.Join(args, "")
	ts.Check(ts.Exec("git", "-C", dir, "init", "--quiet"))
	ts.Check(ts.Exec("git", "-C", dir, "add", "--all"))
	ts.Check(ts.Exec("git", "-C", dir, "commit", "--quiet", "--allow-empty", "--message=change"))
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); ok {
		code = exit.ExitCode()
	} else if ts.ReadFile("stdout")+ts.ReadFile("stderr") == "" {
		ts.Fatalf("%s printed nothing; did it start?", args[1])
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func jsonEquals(ts *testscript.TestScript, negated bool, args []string) {
	var document any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &document))
	path, err := jsonpath.Parse(args[1])
	ts.Check(err)
	var values []string
	for _, value := range path.Select(document) {
		values = append(values, fmt.Sprint(value))
	}
	if got := strings.Join(values, " "); (got == args[2]) == negated {
		ts.Fatalf("%s is %q; compared with %q", args[1], got, args[2])
	}
}

func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %q in stdout", args[1])
	}
	ts.Setenv(args[0], match[1])
}

func expand(ts *testscript.TestScript, _ bool, args []string) {
	variable := regexp.MustCompile(`\$\{\w+\}`)
	for _, name := range args {
		text := variable.ReplaceAllStringFunc(ts.ReadFile(name), func(v string) string { return os.Expand(v, ts.Getenv) })
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o644))
	}
}
