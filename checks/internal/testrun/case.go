// Package testrun knows test runners: it finds them behind pinned commands,
// runs chosen test files with them, and reads what each test did.
package testrun

import (
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// Status is what one test did.
type Status int

// The statuses. The zero value is a test that the runner did not report.
const (
	Absent Status = iota
	Passed
	Skipped
	Failed
	// Broken failed before it could check anything: it does not compile or
	// import, or it calls what is not there.
	Broken
)

// Red reports whether the test failed in either way.
func (s Status) Red() bool { return s == Failed || s == Broken }

// Separator joins the names of a test's groups and its own.
const Separator = " > "

// Case is one test's result. With no Name it stands for a whole file, or a Go
// package's folder, that could not be loaded.
type Case struct {
	// File is relative to the repository's root, or "" if it is not known.
	File string
	Line int
	// Name holds the enclosing groups too, joined by Separator.
	Name    string
	Status  Status
	Message string
}

const longestMessage = 2000

// missingCode matches the errors of code that refers to something that is not
// there, as opposed to something that gives the wrong answer.
var missingCode = regexp.MustCompile(`\b(ImportError|ModuleNotFoundError|NameError|ReferenceError|NoSuchMethodError|NoClassDefFoundError|LoadError)\b` +
	`|AttributeError: (module|type object|<module|<class|'[A-Z]\w*' object) .*(has no|does not have the) attribute` +
	`|TypeError: .*(is not a (function|constructor)|unexpected keyword argument|positional arguments?)` +
	`|Cannot find (module|package)|does not provide an export|Export named .* not found|fixture '.*' not found` +
	`|cannot find symbol|COMPILATION ERROR|Unresolved reference|error (CS|TS)\d+|error\[E\d+\]|undefined reference|\[build failed\]` +
	`|uninitialized constant|Call to undefined`)

// failure makes a red case of a runner's message.
func failure(file, name, message string) Case {
	c := Case{File: file, Name: name, Status: Failed, Message: clip(message)}
	headline, _, _ := strings.Cut(c.Message, "\n")
	onNothing := strings.Contains(headline, "'NoneType'")
	if name == "" || (missingCode.MatchString(headline) && !onNothing && !strings.Contains(headline, "Assertion")) {
		c.Status = Broken
	}
	return c
}

// stackFrame matches the lines of a JavaScript stack trace.
var stackFrame = regexp.MustCompile(`(?m)^\s+at .*\n?`)

func clip(message string) string {
	message = strings.TrimSpace(stackFrame.ReplaceAllString(message, ""))
	if len(message) > longestMessage {
		return strings.ToValidUTF8(message[:longestMessage], "") + "…"
	}
	return message
}

// lineIn is the first line of file that a message points at, or 0.
func lineIn(message, file string) int {
	if file == "" {
		return 0
	}
	_, after, _ := strings.Cut(message, path.Base(file)+":")
	line, _ := strconv.Atoi(after[:len(after)-len(strings.TrimLeft(after, "0123456789"))])
	return line
}

// Place turns the paths that a runner prints into the repository's own.
type Place struct {
	// Root is the checkout's absolute path, and Files its content.
	Root  string
	Files fs.FS
	// Dir is where the runner ran, relative to Root.
	Dir string
}

// resolve finds a printed path from Dir or a folder above it. It is "" for a
// path that is not in the checkout.
func (p Place) resolve(printed string) string {
	printed = strings.TrimPrefix(printed, "file://")
	dir := path.Clean(p.Dir)
	if inside, ok := strings.CutPrefix(printed, p.Root+"/"); ok {
		printed, dir = inside, "."
	}
	for ; printed != "" && !path.IsAbs(printed); dir = path.Dir(dir) {
		if _, err := fs.Stat(p.Files, path.Join(dir, printed)); err == nil {
			return path.Join(dir, printed)
		}
		if dir == path.Dir(dir) {
			break
		}
	}
	return ""
}

// within reports whether name is dir or lies under it.
func within(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// relative is name as seen from dir, which holds it.
func relative(name, dir string) string {
	if name == dir {
		return "."
	}
	return strings.TrimPrefix(name, dir+"/")
}
