package ci

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/document"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

func eventNames(on *document.Node) []string {
	names := on.Values()
	for _, event := range on.Fields() {
		names = append(names, event.Key)
	}
	return names
}

// triggers returns the event by which a workflow sees the most changes before
// they are merged, and what narrows it.
func triggers(name string, on *document.Node) (event string, restrictions []task.Restriction) {
	events := eventNames(on)
	at := task.Place{Path: name, Line: cmp.Or(on, &document.Node{Line: 1}).Line, Text: "on: " + strings.Join(events, ", ")}
	restrictions = []task.Restriction{task.Never(at)}
	weight := func(list []task.Restriction) int {
		total := len(list)
		for _, r := range list {
			total += map[string]int{"never": 1000, afterMerge: 100}[r.ID]
		}
		return total
	}
	for _, candidate := range []string{"pull_request", "pull_request_target", "merge_group", "workflow_call", "push"} {
		if !slices.Contains(events, candidate) {
			continue
		}
		if found := eventFilters(name, candidate, on.Get(candidate), at); event == "" || weight(found) < weight(restrictions) {
			event, restrictions = candidate, found
		}
	}
	return event, restrictions
}

const afterMerge = "after merge"

var (
	mainBranch = regexp.MustCompile(`^(main|master|trunk|\*+|\*\*/\*)$`)
	prose      = regexp.MustCompile(`(?i)\.(md|mdx|rst|txt|adoc|png|jpe?g|svg|gif)$|(^|/)(docs?|documentation|website|examples?|\.vscode|\.idea|\.devcontainer|\.changeset|ISSUE_TEMPLATE)(/|$)|` +
		`LICENSE|README|CHANGE|CODEOWNERS|AUTHORS|NOTICE|\.gitignore|\.editorconfig|dependabot|renovate|FUNDING|mkdocs|readthedocs|CITATION|\.gitattributes|\.mailmap|all-contributors`)
)

func eventFilters(name, event string, filters *document.Node, on task.Place) []task.Restriction {
	var restrictions []task.Restriction
	branches, ignored := filters.Get("branches"), filters.Get("branches-ignore")
	switch {
	case event == "push" && branches == nil && ignored == nil && filters.Get("tags") != nil:
		return []task.Restriction{task.Never(on)}
	case branches != nil && !slices.ContainsFunc(branches.Values(), mainBranch.MatchString):
		restrictions = append(restrictions, task.Restriction{Place: placeOf(name, branches), ID: "branches", Reason: "no longer runs for the main branch"})
	case event != "push" && slices.ContainsFunc(ignored.Values(), func(branch string) bool { return slices.Contains([]string{"main", "master", "*", "**"}, branch) }):
		return []task.Restriction{task.Never(placeOf(name, ignored))}
	}
	if event == "push" && branches != nil && !slices.Contains(branches.Values(), "**") && !slices.Contains(branches.Values(), "*") {
		restrictions = append(restrictions, task.Restriction{Place: on, ID: afterMerge, Reason: "no longer runs before a merge"})
	}
	if types := filters.Get("types"); types != nil && event != "merge_group" && !slices.Contains(types.Values(), "synchronize") {
		restrictions = append(restrictions, task.Restriction{Place: placeOf(name, types), ID: "types", Reason: "no longer runs on each push to a pull request"})
	}
	return append(restrictions, pathFilters(name, filters.Get("paths"), filters.Get("paths-ignore"))...)
}

func pathFilters(name string, paths, ignored *document.Node) []task.Restriction {
	var restrictions []task.Restriction
	ignore := func(node *document.Node, pattern string) {
		if !prose.MatchString(pattern) {
			restrictions = append(restrictions, task.Restriction{Place: placeOf(name, node), ID: "ignores " + pattern, Reason: "no longer runs for changes to " + pattern})
		}
	}
	for _, pattern := range ignored.Values() {
		ignore(ignored, pattern)
	}
	var only []string
	for _, pattern := range paths.Values() {
		if excluded, ok := strings.CutPrefix(pattern, "!"); ok {
			ignore(paths, excluded)
		} else if !prose.MatchString(pattern) && !strings.HasPrefix(pattern, ".github/") {
			only = append(only, pattern)
		}
	}
	if paths != nil && !slices.Contains(only, "**") && !slices.Contains(only, "**/*") {
		restrictions = append(restrictions, task.Restriction{Place: placeOf(name, paths), ID: "paths", Reason: "now runs for fewer paths", Only: only})
	}
	return restrictions
}

// maxCombinations is GitHub's own limit on a matrix.
const maxCombinations = 256

// combinations returns the values of `matrix` for each job that a matrix makes.
func combinations(matrix *document.Node) []context {
	all := []context{{}}
	axes := map[string]bool{}
	for _, axis := range matrix.Fields() {
		if axis.Key == "include" || axis.Key == "exclude" || axis.Kind != document.List {
			continue
		}
		axes["matrix."+axis.Key] = true
		var product []context
		for _, combination := range all[:min(len(all), maxCombinations)] {
			for _, value := range axis.Children[:min(len(axis.Children), maxCombinations)] {
				product = append(product, merged(combination, flatten("matrix."+axis.Key, value)))
			}
		}
		all = product
	}
	for _, excluded := range matrix.Get("exclude").Items() {
		values := flatten("matrix", excluded)
		all = slices.DeleteFunc(all, func(c context) bool { return len(values) > 0 && maps.Equal(c, merged(c, values)) })
	}
	if len(axes) == 0 && matrix.Get("include") != nil {
		all = nil
	}
	all = withIncluded(all[:min(len(all), maxCombinations)], axes, matrix.Get("include"))
	for _, combination := range all {
		if matrix != nil && matrix.Kind == document.Map && len(combination) > 0 && !strings.Contains(matrix.Get("include").Value(), "${{") {
			combination[matrixKnown] = "true"
		}
	}
	return all
}

// withIncluded adds each entry to the combinations that it fits, or else as a new one.
func withIncluded(all []context, axes map[string]bool, include *document.Node) []context {
	original := len(all)
	for _, entry := range include.Items() {
		values, fitted := flatten("matrix", entry), false
		for i, combination := range all[:original] {
			fits := true
			for key, value := range values {
				fits = fits && (!axes[key] || combination[key] == value)
			}
			if fits {
				all[i], fitted = merged(combination, values), true
			}
		}
		if !fitted && len(all) < 2*maxCombinations {
			all = append(all, values)
		}
	}
	return all
}

func merged(a, b context) context {
	both := maps.Clone(a)
	maps.Copy(both, b)
	return both
}

func flatten(name string, node *document.Node) context {
	if node.Kind != document.Map {
		return context{name: strings.Join(node.Values(), " ")}
	}
	values := context{}
	for _, field := range node.Children {
		maps.Copy(values, flatten(name+"."+field.Key, field))
	}
	return values
}
