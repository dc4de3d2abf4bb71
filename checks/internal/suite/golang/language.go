// Package golang reads Go tests: package testing, testify and their like.
package golang

import (
	"bytes"
	"fmt"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// Language is the reader for Go.
var Language = &suite.Language{
	Name:       "Go",
	Extensions: []string{".go"},
	Parse:      func(name string, content []byte) (*tree.File, error) { return parse(name, content, nil) },
	ParseAmong: parse,
	Governs:    governs,
	Holds:      holds,
	Discovers:  discovers,
	Resolve:    resolve,
	Declared:   declared,
	Openings:   []string{"func Test"},
	Broad:      []string{anyPanic},
	Typed:      true,
}

func parse(name string, content []byte, neighbours suite.Neighbours) (*tree.File, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, content, parser.SkipObjectResolution|parser.ParseComments)
	if err != nil {
		return nil, fmt.Errorf("not valid Go: %w", err)
	}
	l := newLowerer(files.File(file.Pos()), file)
	l.path, l.content, l.files = name, content, neighbours
	return &tree.File{Body: l.file(name)}, nil
}

// holds accepts test files, and packages of helpers such as testutil.
func holds(name string, content []byte) bool {
	if strings.HasSuffix(name, "_test.go") {
		return true
	}
	return suite.SoundsLikeSupport(name) &&
		(bytes.Contains(content, []byte("testing.T")) || bytes.Contains(content, []byte("/testify/")) || bytes.Contains(content, []byte("/onsi/g")))
}

func discovers(name string) bool {
	return strings.HasSuffix(name, "_test.go") && !slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return part == "testdata" || part == "vendor" || strings.HasPrefix(part, "_") || strings.HasPrefix(part, ".")
	})
}

// resolve tries each tail of an import path as a folder, beside each folder
// above the importing file, which spares it from reading go.mod.
func resolve(from, module string) []string {
	if !suite.SoundsLikeSupport(module+"/") || !strings.Contains(module, "/") || strings.HasPrefix(module, "net/") || strings.HasPrefix(module, "testing/") {
		return nil
	}
	var folders []string
	for _, tail, more := strings.Cut(module, "/"); more; _, tail, more = strings.Cut(tail, "/") {
		for dir := path.Dir(from); ; dir = path.Dir(dir) {
			folders = append(folders, path.Join(dir, tail))
			if dir == "." {
				break
			}
		}
	}
	return folders
}

// declared finds top-level names by the layout that gofmt gives them.
func declared(content []byte) []string {
	var names []string
	grouped := false
	for line := range bytes.Lines(content) {
		if line[0] == '\t' || line[0] == ' ' {
			if grouped {
				names = append(names, identifier(bytes.TrimSpace(line)))
			}
			continue
		}
		keyword, rest, _ := bytes.Cut(line, []byte(" "))
		switch string(keyword) {
		case "func":
			names = append(names, functionName(rest))
		case "var", "const", "type":
			grouped = bytes.HasPrefix(rest, []byte("("))
			names = append(names, identifier(rest))
		default:
			grouped = grouped && line[0] != ')'
		}
	}
	return names
}

func functionName(text []byte) string {
	if !bytes.HasPrefix(text, []byte("(")) {
		return identifier(text)
	}
	receiver, method, _ := bytes.Cut(text, []byte(") "))
	return identifier(receiver[bytes.LastIndexAny(receiver, " *(")+1:]) + "." + identifier(method)
}

func identifier(text []byte) string {
	if end := bytes.IndexAny(text, " \t\r\n([,="); end >= 0 {
		text = text[:end]
	}
	return string(text)
}
