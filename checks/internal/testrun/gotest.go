package testrun

import (
	"bufio"
	"encoding/json"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
)

var goTest = runner{name: "go test", matches: called("go test"), extensions: []string{".go"}, command: goCommand, read: readGo, prune: pruneGo}

var goValuedFlags = strings.Fields(`-run -skip -tags -timeout -count -cpu -parallel -p -bench -benchtime -fuzz -fuzztime -shuffle -vet -exec
	-ldflags -gcflags -mod -modfile -o -coverprofile -covermode -coverpkg -cpuprofile -memprofile -outputdir`)

func goCommand(i Invocation, r request) string {
	packages, flags := partition(i.args, goValuedFlags, func(word script.Word) bool {
		return strings.ContainsAny(word.Text, "./`") || strings.Contains(word.Text, "$(")
	})
	flags = without(flags, []string{"-json", "-v", "-failfast", "-cover"},
		[]string{"-count", "-coverprofile", "-covermode", "-coverpkg", "-bench", "-fuzz"})
	if len(r.Files) > 0 {
		if packages = goPackages(i.Dir(), packages, r); len(packages) == 0 {
			return ""
		}
	}
	own := []string{"-json", "-count=1", "-vet=off"}
	if len(r.GoTests) > 0 && !hasFlag(flags, "-run") {
		own = append(own, "-run=^("+strings.Join(r.GoTests, "|")+")$")
	}
	if r.allErrors && !hasFlag(flags, "-gcflags") {
		own = append(own, "-gcflags=-e")
	}
	if len(r.finished) > 0 {
		own = append(own, "-skip=^("+strings.Join(r.finished, "|")+")$")
	}
	return i.line(slices.Concat(script.Words(own...), packages, flags), "| tee "+r.report())
}

// goPackages lists the packages of the files that the patterns cover.
func goPackages(dir string, patterns []script.Word, r request) []script.Word {
	var packages []string
	for _, file := range r.Files {
		folder := path.Dir(file)
		covers := func(pattern script.Word) bool {
			if !strings.HasPrefix(pattern.Value, ".") {
				return true
			}
			top, recursive := strings.CutSuffix(path.Join(dir, pattern.Value), "...")
			return folder == top || (recursive && within(folder, path.Clean(top)) && !inOtherModule(r.place, folder, path.Clean(top)))
		}
		if slices.ContainsFunc(patterns, covers) || (len(patterns) == 0 && folder == dir) {
			packages = append(packages, "./"+relative(folder, dir))
		}
	}
	return script.Words(slices.Compact(slices.Sorted(slices.Values(packages)))...)
}

// hasGoTests keeps a package in the run on the side that lacks the chosen file.
func hasGoTests(place Place, dir string) bool {
	entries, _ := fs.ReadDir(place.Files, dir)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return strings.HasSuffix(entry.Name(), "_test.go") })
}

func inOtherModule(place Place, folder, top string) bool {
	for ; folder != top && folder != "."; folder = path.Dir(folder) {
		if _, err := fs.Stat(place.Files, path.Join(folder, "go.mod")); err == nil {
			return true
		}
	}
	return false
}

// goEvent is a line of `go test -json`.
type goEvent struct {
	Action, Package, Test, Output, ImportPath, FailedBuild string
}

var goFraming = regexp.MustCompile(`^\s*(=== [A-Z]+ |--- [A-Z]+: )`)

func readGo(report io.Reader, place Place) ([]Case, error) {
	type id struct{ pkg, test string }
	var cases []Case
	output, explained := map[id]string{}, map[string]bool{}
	locator := goLocator{place: place}
	lines := bufio.NewScanner(report)
	lines.Buffer(nil, maxReport)
	for lines.Scan() {
		var event goEvent
		if json.Unmarshal(lines.Bytes(), &event) != nil {
			continue
		}
		key := id{event.Package + event.ImportPath, event.Test}
		if len(output[key]) < longestMessage && !goFraming.MatchString(event.Output) {
			output[key] += event.Output
		}
		status := map[string]Status{"pass": Passed, "skip": Skipped, "fail": Failed}[event.Action]
		switch {
		case status != Absent && event.Test != "":
			cases = append(cases, locator.result(event.Package, event.Test, status, output[key]))
			explained[event.Package] = explained[event.Package] || status == Failed
			delete(output, key)
		case status == Failed && !explained[event.Package]:
			// A pattern such as ./... passes over a package that build tags leave empty.
			if message := output[id{pkg: event.FailedBuild}] + output[key]; !strings.Contains(message, "build constraints exclude all") {
				cases = append(cases, failure(locator.find(event.Package).dir, "", message))
			}
		}
	}
	return cases, lines.Err()
}

// readGoBuilds gives each line that the compiler printed, as a case's message.
func readGoBuilds(report io.Reader, _ Place) ([]Case, error) {
	var printed []Case
	lines := bufio.NewScanner(report)
	lines.Buffer(nil, maxReport)
	for lines.Scan() {
		var event goEvent
		if json.Unmarshal(lines.Bytes(), &event) == nil && event.Action == "build-output" {
			printed = append(printed, Case{Message: event.Output})
		}
	}
	return printed, lines.Err()
}

// goLocator finds the file and line of a Go test, which the runner does not say.
type goLocator struct {
	place    Place
	packages map[string]goPackage
}

type goPackage struct {
	dir   string
	tests map[string]Case
}

var (
	goModule = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)
	goFunc   = regexp.MustCompile(`^func ((?:Test|Example|Fuzz)\w*)\(`)
)

func (l *goLocator) result(importPath, test string, status Status, output string) Case {
	top, _, _ := strings.Cut(test, "/")
	c := l.find(importPath).tests[top]
	c.Name, c.Status = strings.ReplaceAll(test, "/", Separator), status
	if status != Passed {
		c.Message, _, _ = strings.Cut(clip(output), "\ngoroutine ")
		if line := lineIn(output, c.File); line > 0 {
			c.Line = line
		}
	}
	return c
}

func (l *goLocator) find(importPath string) goPackage {
	if known, ok := l.packages[importPath]; ok {
		return known
	}
	found := goPackage{dir: l.folder(importPath), tests: map[string]Case{}}
	entries, _ := fs.ReadDir(l.place.Files, found.dir)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		file := path.Join(found.dir, entry.Name())
		content, _ := fs.ReadFile(l.place.Files, file)
		for i, line := range strings.Split(string(content), "\n") {
			if match := goFunc.FindStringSubmatch(line); match != nil {
				found.tests[match[1]] = Case{File: file, Line: i + 1}
			}
		}
	}
	if l.packages == nil {
		l.packages = map[string]goPackage{}
	}
	l.packages[importPath] = found
	return found
}

func (l *goLocator) folder(importPath string) string {
	if manifest := l.place.resolve("go.mod"); manifest != "" {
		content, _ := fs.ReadFile(l.place.Files, manifest)
		if match := goModule.FindSubmatch(content); match != nil && within(importPath, string(match[1])) {
			return path.Join(path.Dir(manifest), relative(importPath, string(match[1])))
		}
	}
	// In a workspace, folders are usually named as the import path ends.
	for rest := importPath; rest != ""; _, rest, _ = strings.Cut(rest, "/") {
		if dir := l.place.resolve(rest); dir != "" {
			return dir
		}
	}
	return ""
}

// goFinished names the top-level tests that were reported, if a panic kept
// others from running.
func goFinished(cases []Case) []string {
	if !slices.ContainsFunc(cases, func(c Case) bool { return c.Name != "" && strings.Contains(c.Message, "panic: ") }) {
		return nil
	}
	var names []string
	for _, c := range cases {
		if c.Name != "" && !strings.Contains(c.Name, Separator) {
			names = append(names, c.Name)
		}
	}
	return names
}
