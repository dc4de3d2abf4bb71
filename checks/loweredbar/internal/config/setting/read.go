package setting

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/document"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
)

// home is a file in which a tool looks for settings, and where in it.
type home struct {
	tool     *tool
	glob     string
	mount    func() *regexp.Regexp
	hasMount bool
}

var homes = sync.OnceValue(func() []home {
	var all []home
	for _, t := range tools() {
		for _, written := range strings.Fields(t.Files) {
			glob, mount, _ := strings.Cut(written, "#")
			all = append(all, home{tool: t, glob: glob, hasMount: mount != "",
				mount: sync.OnceValue(func() *regexp.Regexp {
					if mount == "" {
						return regexp.MustCompile("^")
					}
					pattern := regexp.MustCompile(`(?i)^` + keyPattern(mount) + `(?:\x00|$)`)
					pattern.Longest()
					return pattern
				})})
		}
	}
	return all
})

func (h home) holds(name string) bool {
	base := path.Base(name)
	if strings.Contains(h.glob, "/") {
		base = path.Join(path.Base(path.Dir(name)), base)
	}
	return doublestar.MatchUnvalidated(h.glob, base)
}

// owns reports whether a file configures the tool just by being there.
func (h home) owns(name string) bool {
	return !h.hasMount || strings.Contains(path.Base(name), h.tool.words()[0])
}

// IsKnown reports whether some tool looks for settings in a file.
func IsKnown(name string) bool {
	return slices.ContainsFunc(homes(), func(h home) bool { return h.holds(name) })
}

// governedDir is the folder to which a file's settings apply.
func governedDir(name string) string {
	dir := path.Dir(name)
	if slices.Contains([]string{".github", ".config", ".cargo", ".mvn", "sorbet"}, path.Base(dir)) {
		return path.Dir(dir)
	}
	return dir
}

// readFolder returns the facts in the files of one folder.
func readFolder(side *revision.Side, dir string) []Fact {
	var facts []Fact
	names := side.List(dir)
	settled := map[*tool]bool{}
	for _, h := range homes() {
		for _, name := range names {
			if settled[h.tool] || !h.holds(name) {
				continue
			}
			found, mounted := h.read(side, name, 0)
			facts = append(facts, found...)
			settled[h.tool] = h.tool.FirstWins && (mounted || h.owns(name))
		}
	}
	return facts
}

var variantName = regexp.MustCompile(`(^|/)(tsconfig[.-].+\.json|jest\.([\w-]+\.config|config\.[\w-]+)\.\w+)$`)

// isVariant reports whether a file is one of several that sit side by side,
// none overriding another. Each is a place of its own.
func isVariant(name string) bool { return variantName.MatchString(name) }

// Bounds on `extends`, which also end a cycle.
const (
	maxExtends = 5
	maxParents = 4
)

// read returns a file's facts, over those of the local files that it extends.
func (h home) read(side *revision.Side, name string, depth int) (facts []Fact, mounted bool) {
	root := side.Document(name)
	if root == nil {
		return nil, false
	}
	r := &reader{home: h, base: Fact{tool: h.tool, Path: name, dir: governedDir(name)}}
	if isVariant(name) {
		r.base.dir = name
	}
	r.walk(root, "", -1, nil)
	parents := 0
	for _, fact := range r.facts {
		parent := path.Join(path.Dir(name), fact.value)
		if !side.HasFile(parent) {
			parent += ".json"
		}
		if fact.direction != preset || !side.HasFile(parent) || depth >= maxExtends || parents >= maxParents {
			facts = append(facts, fact)
			continue
		}
		parents++
		inherited := h.inherit(side, parent, depth+1)
		for i := range inherited {
			inherited[i].dir = r.base.dir
		}
		facts = append(inherited, facts...)
	}
	if h.tool.Baseline {
		return totals(facts), r.mounted
	}
	if depth > 0 {
		return lastWins(facts), r.mounted
	}
	r.facts = facts
	return append(lastWins(facts), r.assumed()...), r.mounted
}

// inherit reads a file that another extends, unless it is read in its own right.
func (h home) inherit(side *revision.Side, name string, depth int) []Fact {
	if slices.ContainsFunc(homes(), func(other home) bool {
		return other.tool.Name == h.tool.Name && other.holds(name) && (other.tool.Baseline || strings.Contains(other.glob, "todo"))
	}) {
		return nil
	}
	// Only a file of the same name keeps its settings under the same key.
	if h.hasMount && !h.holds(name) {
		if at := slices.IndexFunc(homes(), func(other home) bool { return other.tool == h.tool && !other.hasMount }); at >= 0 {
			h = homes()[at]
		}
	}
	facts, _ := h.read(side, name, depth)
	return facts
}

// totals adds up a baseline's counts for each file, as its entries are reworded
// whenever the code or the tool changes.
func totals(facts []Fact) []Fact {
	var sums []Fact
	index := map[string]int{}
	for _, fact := range facts {
		at, seen := index[fact.scope]
		if !seen {
			index[fact.scope], sums = len(sums), append(sums, fact)
			continue
		}
		sum, _ := fact.number(sums[at].value)
		count, _ := fact.number(fact.value)
		sums[at].value = strconv.FormatFloat(sum+count, 'f', -1, 64)
	}
	return sums
}

// lastWins keeps the last of the values that one file gives a setting.
func lastWins(facts []Fact) []Fact {
	var kept []Fact
	seen := map[[4]string]bool{}
	for _, fact := range slices.Backward(facts) {
		id := [4]string{fact.tool.Name, string(fact.direction), fact.key, fact.scope}
		if fact.direction != toggle && (!fact.direction.isScalar() || !seen[id] || fact.tool.SideBySide) {
			kept = append(kept, fact)
		}
		seen[id] = true
	}
	slices.Reverse(kept)
	return kept
}

type reader struct {
	home
	base    Fact
	facts   []Fact
	mounted bool
}

const maxScopes = 32

func (r *reader) walk(node *document.Node, keys string, index int, scopes []string) {
	switch node.Kind {
	case document.Map:
		r.mounted = r.mounted || (keys != "" && r.mount().MatchString(keys))
		scopes = r.narrow(node, scopes)
		for _, field := range node.Children {
			inner := scopes
			if slices.Contains(strings.Fields(r.tool.Scope), field.Key) {
				inner = nil
			}
			r.walk(field, strings.TrimPrefix(keys+separator+field.Key, separator), -1, inner)
		}
	case document.List:
		if len(node.Children) > 0 && r.readArguments(node, keys) {
			return
		}
		for i, item := range node.Children {
			r.walk(item, keys, i, scopes)
		}
	default:
		r.leaf(node, keys, index, scopes)
	}
}

// narrow adds what a map's scope keys say. A list of them gives a scope each.
func (r *reader) narrow(node *document.Node, scopes []string) []string {
	for _, key := range strings.Fields(r.tool.Scope) {
		var values []string
		for _, value := range node.Get(key).Values() {
			values = append(values, splitChoices(value)...)
		}
		if len(values) == 0 {
			continue
		}
		if scopes == nil {
			scopes = []string{""}
		}
		var narrowed []string
		for _, scope := range scopes[:min(len(scopes), maxScopes)] {
			for _, value := range values {
				narrowed = append(narrowed, joinScope(scope, value))
			}
		}
		scopes = narrowed
	}
	return scopes
}

func joinScope(outer, inner string) string {
	if everything.MatchString(inner) {
		return outer
	}
	return strings.TrimSpace(outer + " " + normalPath(inner))
}

// lookUp finds the spec for a path of keys.
func (r *reader) lookUp(keys string, index int) (fact Fact, ok bool) {
	mount := r.mount().FindStringSubmatch(keys)
	if mount == nil {
		return Fact{}, false
	}
	fact = r.base
	if at := r.mount().SubexpIndex("scope"); at > 0 {
		fact.scope = mount[at]
	}
	for _, s := range r.tool.specs() {
		if s.isFlag || (s.index >= 0 && s.index != index) || (s.direction == level && index > 0) {
			continue
		}
		if name, scope, ok := s.match(keys[len(mount[0]):]); ok {
			fact.spec, fact.direction, fact.name, fact.key = s, s.direction, cmp.Or(name, s.name), s.keyOf(name)
			fact.scope = joinScope(fact.scope, scope)
			return fact, true
		}
	}
	return Fact{}, false
}

func (r *reader) readArguments(node *document.Node, keys string) bool {
	fact, ok := r.lookUp(keys, -1)
	if !ok || fact.direction != args {
		return false
	}
	var words []string
	for _, text := range node.Values() {
		for _, word := range shellWord.FindAllString(text, -1) {
			words = append(words, unquoter.Replace(word))
		}
	}
	flags, operands := Flags(strings.Fields(r.tool.Programs)[0], words)
	for _, flag := range append(flags, Operands(strings.Fields(r.tool.Programs)[0], operands)...) {
		flag.Path, flag.Line, flag.dir, flag.isFlag = fact.Path, node.Line, fact.dir, false
		r.facts = append(r.facts, flag)
	}
	return true
}

var (
	shellWord = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
	unquoter  = strings.NewReplacer(`"`, "", `'`, "")
)

func (r *reader) leaf(node *document.Node, keys string, index int, scopes []string) {
	computed := node.Kind == document.Computed
	if computed && (keys == "" || strings.HasSuffix(keys, "rules"+separator+document.PresetKey)) {
		keys = document.PresetKey
	}
	fact, ok := r.lookUp(keys, index)
	if !ok || r.readArguments(node, keys) || (computed && !fact.direction.isScalar() && fact.direction != preset) {
		return
	}
	fact.Path, fact.Line, fact.value, fact.computed = cmp.Or(node.Origin, fact.Path), node.Line, node.Text, computed
	if scopes == nil {
		scopes = []string{""}
	}
	for _, scope := range scopes {
		scoped := fact
		scoped.scope = strings.TrimSpace(scope + " " + fact.scope)
		if fact.direction.isScalar() || fact.direction == preset || fact.direction == toggle {
			r.facts = append(r.facts, scoped)
		} else {
			r.facts = append(r.facts, scoped.items(node.Packed)...)
		}
	}
}

var assumedSpec = &spec{}

// assumed returns the rules that are on without being listed.
func (r *reader) assumed() []Fact {
	isSet := func(conditions string) bool {
		return slices.ContainsFunc(r.facts, func(f Fact) bool {
			return slices.Contains(strings.Fields(conditions), f.name+"="+f.value) || slices.Contains(strings.Fields(conditions), f.name)
		})
	}
	var facts []Fact
	for _, a := range r.tool.Assumes {
		if (r.mounted || !r.hasMount) && (a.When == "" || isSet(a.When)) && !isSet(a.Unless) {
			fact := r.base
			fact.spec, fact.direction, fact.name, fact.key, fact.value, fact.Line = assumedSpec, enable, a.Key, a.Key, a.Rules, 1
			facts = append(facts, fact.items(true)...)
		}
	}
	return facts
}
