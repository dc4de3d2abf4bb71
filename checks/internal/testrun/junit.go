package testrun

import (
	"cmp"
	"encoding/xml"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html/charset"
)

// junitSuite is a testsuites or a testsuite element.
type junitSuite struct {
	XMLName xml.Name
	Name    string       `xml:"name,attr"`
	File    string       `xml:"file,attr"`
	Suites  []junitSuite `xml:"testsuite"`
	Cases   []junitCase  `xml:"testcase"`
}

type junitCase struct {
	Name     string         `xml:"name,attr"`
	Class    string         `xml:"classname,attr"`
	File     string         `xml:"file,attr"`
	Line     string         `xml:"line,attr"`
	Failures []junitMessage `xml:"failure"`
	Errors   []junitMessage `xml:"error"`
	Skips    []junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

func readJUnit(report io.Reader, place Place) ([]Case, error) {
	var top junitSuite
	decoder := xml.NewDecoder(report)
	decoder.CharsetReader = charset.NewReaderLabel
	if err := decoder.Decode(&top); err != nil {
		return nil, err
	}
	if !strings.HasPrefix(top.XMLName.Local, "testsuite") {
		return nil, nil
	}
	return top.cases(place, nil), nil
}

// cases takes the groups from the suites inside a file's suite, where a
// runner nests them, and otherwise from the class name.
func (s junitSuite) cases(place Place, groups []string) []Case {
	var cases []Case
	for _, test := range s.Cases {
		cases = append(cases, test.result(place, groups, s.File))
	}
	for _, inner := range s.Suites {
		innerGroups := groups
		if s.File != "" {
			innerGroups = append(slices.Clip(groups), inner.Name)
		}
		cases = append(cases, inner.cases(place, innerGroups)...)
	}
	return cases
}

func (t junitCase) result(place Place, groups []string, suiteFile string) Case {
	file, classes := t.locate(place, suiteFile)
	if len(groups) == 0 {
		groups = classes
	}
	c := Case{File: file, Name: strings.Join(append(slices.Clip(groups), t.Name), Separator), Status: Passed}
	line, _ := strconv.Atoi(t.Line)
	if path.Ext(file) == ".py" && t.Line != "" {
		line++ // Pytest counts lines from 0.
	}
	isModule := t.Class == "" && path.Ext(file) == ".py"
	if faults := slices.Concat(t.Failures, t.Errors); len(faults) > 0 {
		fault := faults[0]
		if isModule {
			return failure(file, "", fault.Text[strings.LastIndex(fault.Text, "\nE ")+1:])
		}
		c = failure(file, c.Name, cmp.Or(fault.Message, strings.TrimSpace(fault.Text), fault.Type))
		line = cmp.Or(lineIn(fault.Text, file), line)
	} else if len(t.Skips) > 0 {
		c.Status, c.Message = Skipped, clip(t.Skips[0].Message)
		if isModule {
			c.Name = ""
		}
	}
	c.Line = line
	return c
}

// locate finds a test's file, and the part of its class name that is not the
// file's name again.
func (t junitCase) locate(place Place, suiteFile string) (file string, classes []string) {
	parts := strings.Split(t.Class, ".")
	// For an inherited Python test, the file attribute names the base class's file.
	for length := len(parts); length > 0 && t.Class != ""; length-- {
		if file := place.resolve(strings.Join(parts[:length], "/") + ".py"); file != "" {
			return file, parts[length:]
		}
	}
	if file := place.resolve(t.Class); file != "" && path.Ext(file) != "" {
		return file, nil
	}
	outer, _, _ := strings.Cut(strings.Join(parts, "/"), "$")
	for _, candidate := range []string{t.File, suiteFile, "src/test/java/" + outer + ".java", "src/test/kotlin/" + outer + ".kt"} {
		if file := place.resolve(candidate); file != "" {
			return file, strings.FieldsFunc(parts[len(parts)-1], func(r rune) bool { return r == '$' })
		}
	}
	return "", slices.DeleteFunc([]string{t.Class}, func(class string) bool { return class == "" })
}

// FindJUnit reads the JUnit XML files in a checkout that were written since a
// time. Files that are not such reports are passed over.
func FindJUnit(place Place, since time.Time) []Case {
	var cases []Case
	_ = fs.WalkDir(place.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{".git", "node_modules", ".venv"}, entry.Name()) {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() && path.Ext(name) == ".xml" {
			if info, err := entry.Info(); err == nil && info.ModTime().After(since) {
				from := place
				from.Dir = path.Dir(name)
				found, _ := readFile(name, from, readJUnit)
				cases = append(cases, found...)
			}
		}
		return nil
	})
	return cases
}
