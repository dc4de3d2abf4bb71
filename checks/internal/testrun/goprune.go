package testrun

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var goCompileError = regexp.MustCompile(`([^\s"]+_test\.go):(\d+):\d+: .*`)

// pruneGo takes out the declarations that the compiler refused.
func pruneGo(p *pruner, last Report) error {
	dirs := unloaded(last)
	refused := map[string]map[int]string{}
	for _, match := range goCompileError.FindAllStringSubmatch(p.compilerOutput(last), -1) {
		if file := p.place.resolve(match[1]); file != "" && slices.Contains(dirs, path.Dir(file)) {
			if refused[file] == nil {
				refused[file] = map[int]string{}
			}
			line, _ := strconv.Atoi(match[2])
			refused[file][line] = match[0]
		}
	}
	for _, file := range slices.Sorted(maps.Keys(refused)) {
		err := p.edit(file, func(text []byte) []byte {
			rest, lost := withoutRefused(file, text, refused[file])
			p.lost = append(p.lost, lost...)
			return rest
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// compilerOutput is in the report since Go 1.24, and on the console before.
func (p *pruner) compilerOutput(last Report) string {
	builds, _ := readFile(path.Join(SupportDir, reportName), p.place, readGoBuilds)
	var text strings.Builder
	for _, build := range builds {
		text.WriteString(build.Message)
	}
	if text.Len() == 0 {
		return last.Outcome.Tail
	}
	return text.String()
}

// tookAll reports whether none of the chosen tests is left to run.
func (p *pruner) tookAll(chosen []string) bool {
	return len(chosen) > 0 && !slices.ContainsFunc(chosen, func(name string) bool {
		return !slices.ContainsFunc(p.lost, func(c Case) bool { return c.Name == name })
	})
}

// withoutRefused blanks the imports and declarations that hold a refused line,
// and lists the tests among them.
func withoutRefused(file string, text []byte, refused map[int]string) (rest []byte, lost []Case) {
	positions := token.NewFileSet()
	syntax, err := parser.ParseFile(positions, file, text, parser.SkipObjectResolution)
	if err != nil {
		return text, nil
	}
	rest = slices.Clone(text)
	for _, part := range removableParts(syntax) {
		from, to := positions.PositionFor(part.Pos(), false), positions.PositionFor(part.End(), false)
		var why []string
		for line := from.Line; line <= to.Line; line++ {
			if message, ok := refused[line]; ok {
				why = append(why, message)
			}
		}
		if len(why) == 0 {
			continue
		}
		for at := from.Offset; at < to.Offset; at++ {
			if rest[at] != '\n' {
				rest[at] = ' '
			}
		}
		if test := goFunc.FindSubmatch(text[from.Offset:to.Offset]); test != nil {
			lost = append(lost, Case{File: file, Line: from.Line, Name: string(test[1]), Status: Broken, Message: clip(strings.Join(why, "\n"))})
		}
	}
	return rest, lost
}

// removableParts leaves out what acts without being named, such as TestMain:
// the other tests would compile without it, and fail for want of it.
func removableParts(syntax *ast.File) (parts []ast.Node) {
	for _, declaration := range syntax.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			if d.Recv != nil || (d.Name.Name != "init" && d.Name.Name != "TestMain") {
				parts = append(parts, d)
			}
		case *ast.GenDecl:
			switch {
			case slices.ContainsFunc(d.Specs, actsUnnamed):
			case d.Tok == token.IMPORT && d.Lparen.IsValid():
				for _, spec := range d.Specs {
					parts = append(parts, spec)
				}
			default:
				parts = append(parts, d)
			}
		}
	}
	return parts
}

// actsUnnamed matches `var _ = register()`, but not `var _ Reader = fake{}`.
func actsUnnamed(spec ast.Spec) bool {
	value, ok := spec.(*ast.ValueSpec)
	return ok && value.Type == nil && len(value.Values) > 0 && value.Names[0].Name == "_"
}
