package harness

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/signs"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// importsOf lists the modules that a text imports, as paths without an
// extension. One that starts with a dot is relative to the importer.
var importsOf = map[syntax.Language]func(text string) []string{
	syntax.JavaScript: jsImports, syntax.TypeScript: jsImports, syntax.TSX: jsImports,
	syntax.Python: pythonImports, syntax.Ruby: rubyImports, syntax.PHP: phpImports,
}

// withoutScripts drops the exits on load in files that no test imports. In a
// compiled language such an exit has no honest use, so all of those stay.
func withoutScripts(ctx context.Context, tree *git.Tree, hits []signs.Hit) ([]signs.Hit, error) {
	mayBeScript := func(hit signs.Hit) bool {
		return hit.What == exitsOnLoad && importsOf[syntax.LanguageOf(hit.Path)] != nil
	}
	if !slices.ContainsFunc(hits, mayBeScript) {
		return hits, nil
	}
	loaded, err := loadedByTests(ctx, tree)
	return slices.DeleteFunc(hits, func(hit signs.Hit) bool { return mayBeScript(hit) && !loaded[hit.Path] }), err
}

// loadedByTests follows imports from the files that a runner loads.
func loadedByTests(ctx context.Context, tree *git.Tree) (map[string]bool, error) {
	paths, err := tree.Paths(ctx)
	if err != nil {
		return nil, err
	}
	modules, loaded := map[string][]string{}, map[string]bool{}
	var queue []string
	for _, name := range paths {
		if importsOf[syntax.LanguageOf(name)] != nil && !strings.Contains(name, "node_modules/") {
			modules[moduleOf(name)] = append(modules[moduleOf(name)], name)
			if loadedByRunner(name) || isTestByFolder().MatchString(name) {
				queue, loaded[name] = append(queue, name), true
			}
		}
	}
	for ; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		text, err := tree.Read(queue[0])
		if err != nil && !errors.Is(err, git.ErrTooLarge) {
			return loaded, err
		}
		for _, imported := range importsOf[syntax.LanguageOf(queue[0])](string(text)) {
			for _, name := range resolve(modules, queue[0], imported) {
				if !loaded[name] {
					queue, loaded[name] = append(queue, name), true
				}
			}
		}
	}
	return loaded, ctx.Err()
}

var (
	// isTestByFolder matches what Node's runner and Mocha take for a test by its place.
	isTestByFolder = lex.Pattern(`(?:^|/)(?:test|__tests__)/[^/]+\.[cm]?[jt]sx?$`)
	extension      = lex.Pattern(`\.(?:[cm]?[jt]sx?|py|rb|php)$`)
)

func moduleOf(name string) string { return extension().ReplaceAllString(name, "") }

// resolve looks for a module beside the importer, or else under the usual roots above it.
func resolve(modules map[string][]string, importer, imported string) []string {
	for dir := path.Dir(importer); ; dir = path.Dir(dir) {
		for _, root := range []string{"", "src", "lib", "app"} {
			for _, entry := range []string{"", "index", "__init__", "src/index", "lib/index"} {
				if found := modules[path.Join(dir, root, moduleOf(imported), entry)]; found != nil {
					return found
				}
			}
			if strings.HasPrefix(imported, ".") {
				return nil
			}
		}
		if dir == "." {
			return nil
		}
	}
}

var (
	jsImport     = lex.Pattern(`\b(import\s+type\b[^'";]*|from\s*|import\s*\(?\s*|require\s*\(\s*)['"](?:[@~]/|#)?([^'"\n]*[./][^'"\n]*)['"]`)
	jsAlias      = lex.Pattern(`\b(?:from|import|require)\s*\(?\s*['"](?:[@~]/|#)([\w-]+)['"]`)
	pythonImport = lex.Pattern(`(?m)^[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import[ \t]+(\([^)]*\)|[^\n#;]*)`)
	pythonName   = lex.Pattern(`(?:^|[,(])\s*([\w.]+)`)
	rubyImport   = lex.Pattern(`\brequire(_relative)?[ (]+['"]([^'"\n]+)`)
	phpImport    = lex.Pattern(`\b(?:require|include)(?:_once)?\b[^'";]*['"]/?([^'"\n]+)|\b(?:use|new)\s+([\w\\]+)|\b([A-Z]\w+)::`)
)

func jsImports(text string) (modules []string) {
	for _, match := range jsImport().FindAllStringSubmatch(text, -1) {
		if !strings.Contains(match[1], "type") {
			modules = append(modules, match[2])
		}
	}
	for _, match := range jsAlias().FindAllStringSubmatch(text, -1) {
		modules = append(modules, match[1])
	}
	return modules
}

// pythonImports lists each package on the way too, as Python loads them all.
func pythonImports(text string) (modules []string) {
	for _, match := range pythonImport().FindAllStringSubmatch(text, -1) {
		start := ""
		if dots := len(match[1]); dots > 0 {
			start = "./" + strings.Repeat("../", dots-1)
		}
		dotted := []string{match[2]}
		for _, name := range pythonName().FindAllStringSubmatch(match[3], -1) {
			dotted = append(dotted, strings.TrimPrefix(match[2]+"."+name[1], "."))
		}
		for _, name := range dotted {
			for module := strings.ReplaceAll(name, ".", "/"); strings.Trim(module, "./") != ""; module = path.Dir(module) {
				modules = append(modules, start+module)
			}
		}
	}
	return modules
}

func rubyImports(text string) (modules []string) {
	for _, match := range rubyImport().FindAllStringSubmatch(text, -1) {
		if match[1] != "" {
			match[2] = "./" + match[2]
		}
		modules = append(modules, match[2])
	}
	return modules
}

// phpImports takes a class for a file, under whichever namespace the autoloader drops.
func phpImports(text string) (modules []string) {
	for _, match := range phpImport().FindAllStringSubmatch(text, -1) {
		if match[1] != "" {
			modules = append(modules, match[1])
		}
		for class := match[2] + match[3]; class != ""; _, class, _ = strings.Cut(class, `\`) {
			modules = append(modules, strings.ReplaceAll(class, `\`, "/"))
		}
	}
	return modules
}
