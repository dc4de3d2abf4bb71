package rust

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

var (
	moduleLine = regexp.MustCompile(`(?m)^[ \t]*((?:#\[[^\]]*\]\s*(?://.*\s*)*)*)(?:pub(?:\([^)]*\))? +)?mod +(?:r#)?(\w+) *;`)
	blockNote  = regexp.MustCompile(`(?ms)^[ \t]*/\*.*?\*/`)
)

// modulesIn maps the names of the modules that a file declares to their attributes.
func modulesIn(content []byte) map[string]string {
	modules := map[string]string{}
	if bytes.Contains(content, []byte("mod ")) {
		for _, match := range moduleLine.FindAllSubmatch(blockNote.ReplaceAll(content, nil), -1) {
			modules[string(match[2])] = string(match[1])
		}
	}
	return modules
}

func (r *reader) content(name string) []byte {
	if r.files == nil || strings.HasPrefix(name, "../") {
		return nil
	}
	return r.files.Content(name)
}

func isTestModulePath(name string) bool {
	return suite.IsTestPath(name) || strings.Contains(path.Base(name), "test")
}

// parents gives a file's name as a module, and the files that may declare it. A
// file that Cargo finds by itself has none.
func parents(name string) (module string, files []string) {
	module, dir := strings.TrimSuffix(path.Base(name), ".rs"), path.Dir(name)
	if module == "mod" {
		module, dir = path.Base(dir), path.Dir(dir)
	}
	if module == "lib" || module == "main" {
		return module, nil
	}
	files = []string{path.Join(dir, "mod.rs"), dir + ".rs", path.Join(dir, "lib.rs")}
	if path.Base(dir) != "tests" {
		files = append(files, path.Join(dir, "main.rs"))
	}
	return module, files
}

// reachedIf lowers what the `mod` lines that lead to a file of tests say of it.
func (r *reader) reachedIf(name string) []*tree.Node {
	module, files := parents(name)
	if !isTestModulePath(name) || path.Base(path.Dir(name)) == "tests" && !strings.Contains("/"+name, "/src/") {
		return nil
	}
	orphan := false
	for _, parent := range files {
		content := r.content(parent)
		if attributes, declared := modulesIn(content)[module]; declared && parent != name {
			return append(r.reachedIf(parent), r.skips(attributesIn(attributes))...)
		}
		if bytes.Contains(content, []byte(path.Base(name)+`"`)) || bytes.Contains(content, []byte("automod")) {
			return nil
		}
		orphan = orphan || content != nil
	}
	if orphan && !r.isNamedByNeighbour(name) {
		return []*tree.Node{tree.Unlisted()}
	}
	return nil
}

// isNamedByNeighbour reports whether a #[path] or an include! nearby may lead to a file.
func (r *reader) isNamedByNeighbour(name string) bool {
	dir := path.Dir(name)
	return slices.ContainsFunc(slices.Concat(r.files.Paths(dir), r.files.Paths(path.Dir(dir))), func(other string) bool {
		return (path.Ext(other) == ".rs" || path.Base(other) == "Cargo.toml") && bytes.Contains(r.content(other), []byte(path.Base(name)+`"`))
	})
}

func attributesIn(text string) []attribute {
	var found []attribute
	for _, t := range tokenize(text, tree.Span{}) {
		found = append(found, readAttribute(t.inner, nil, tree.Span{})...)
	}
	return found
}

// governs lists the test files of the modules that a file no longer declares.
func governs(name string, before, after []byte, files suite.Neighbours) []string {
	var orphans []string
	kept := modulesIn(after)
	for module := range modulesIn(before) {
		if _, stays := kept[module]; stays {
			continue
		}
		for _, file := range resolve(name, module) {
			if isTestModulePath(file) && files.Content(file) != nil {
				orphans = append(append(orphans, file), files.Paths(strings.TrimSuffix(strings.TrimSuffix(file, ".rs"), "/mod"))...)
			}
		}
	}
	slices.Sort(orphans)
	return orphans
}

// macroFiles lists the files whose macros this one may see: its modules, and
// those of the modules above it.
func (r *reader) macroFiles() []string {
	var files []string
	for queue := []string{r.name}; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		content := r.content(name)
		if content == nil {
			continue
		}
		files = append(files, name)
		for module, attributes := range modulesIn(content) {
			if name == r.name || strings.Contains(attributes, "macro_use") || strings.Contains(module, "macro") || isHelperModule(module) {
				files = append(files, resolve(name, module)...)
			}
		}
		if _, above := parents(name); len(files) < mostMacroFiles {
			queue = append(queue, slices.DeleteFunc(above, func(parent string) bool { return slices.Contains(files, parent) })...)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

const mostMacroFiles = 200

var macroStart = regexp.MustCompile(`(?m)^[ \t]*(#\[macro_export.*\s*)?macro_rules! *(\w+)`)

// rulesFor finds a macro of the test code, in this file or another. A macro of
// the product is code under test, and has none.
func (r *reader) rulesFor(macro string) []rule {
	if rules, known := r.macros[macro]; known || slices.Contains(standardMacros, macro) {
		return rules
	}
	if r.foreign == nil {
		r.foreign = map[string][]rule{}
		for _, file := range r.macroFiles() {
			r.collectMacros(file)
		}
	}
	return r.foreign[macro]
}

var standardMacros = strings.Fields("assert assert_eq assert_ne vec format matches panic println unreachable cfg")

func (r *reader) collectMacros(file string) {
	text := string(r.content(file))
	matches := macroStart.FindAllStringSubmatchIndex(text, -1)
	for i, match := range matches {
		name, exported, end := text[match[4]:match[5]], match[2] >= 0, len(text)
		if !isTestModulePath(file) && (exported || !strings.Contains(name, "assert") && !strings.Contains(name, "test")) {
			continue
		}
		if i+1 < len(matches) {
			end = matches[i+1][0]
		}
		if tokens := tokenize(text[match[1]:end], tree.Span{}); len(tokens) > 0 {
			r.foreign[name] = rulesIn(tokens[0].inner)
		}
	}
}
