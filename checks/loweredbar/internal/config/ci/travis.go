package ci

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/document"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

var travisAxes = strings.Fields("python node_js go rust ruby rvm php jdk scala dotnet compiler gemfile os arch env")

// readTravis gives each leg of the matrix a job, as each may be allowed to fail by itself.
func readTravis(side *revision.Side, name string) []task.Task {
	root := side.Document(name)
	if root == nil {
		return nil
	}
	matrix := cmp.Or(root.Get("jobs"), root.Get("matrix"))
	shared := &document.Node{Kind: document.Map, Children: slices.DeleteFunc(slices.Clone(root.Fields()), func(n *document.Node) bool { return n == matrix })}
	var jobs []task.Task
	add := func(leg context, scripts *document.Node) {
		step := task.Step{Dir: ".", Options: strictShell, Restrictions: fieldRestrictions(name, shared)}
		for _, allowed := range matrix.Get("allow_failures").Items() {
			if values := legOf(allowed); len(values) > 0 && maps.Equal(leg, merged(leg, values)) {
				step = restricted(step, task.Tolerated(task.Place{Path: name, Line: allowed.Line, Text: "allow_failures: " + values.String()}))
			}
		}
		jobs = append(jobs, task.Task{Name: name + " " + leg.String(), Steps: nestedScripts(name, scripts, step)})
	}
	legs := travisLegs(root)
	for _, leg := range legs {
		add(leg, shared)
	}
	included := cmp.Or(matrix.Get("include"), matrix).Items()
	for _, entry := range included[:min(len(included), maxCombinations)] {
		switch {
		case entry.Get("script") != nil:
			add(merged(legs[0], legOf(entry)), entry)
		case entry != matrix:
			add(merged(legs[0], legOf(entry)), shared)
		}
	}
	return jobs
}

func travisLegs(root *document.Node) []context {
	legs := []context{{}}
	for _, axis := range travisAxes {
		values := cmp.Or(root.Get(axis, "jobs"), root.Get(axis, "matrix"), root.Get(axis)).Values()
		var product []context
		for _, value := range values[:min(len(values), maxCombinations)] {
			for _, leg := range legs {
				product = append(product, merged(leg, context{axis: value}))
			}
		}
		if product != nil {
			legs = product[:min(len(product), maxCombinations)]
		}
	}
	return legs
}

// legOf returns the keys by which `allow_failures` chooses a job.
func legOf(entry *document.Node) context {
	leg := context{}
	for _, field := range entry.Fields() {
		if field.Key == "name" || field.Key == "stage" || slices.Contains(travisAxes, field.Key) {
			leg[field.Key] = strings.Join(field.Values(), " ")
		}
	}
	return leg
}

func (c context) String() string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(c)) {
		pairs = append(pairs, fmt.Sprintf("%s: %s", key, c[key]))
	}
	return strings.Join(pairs, ", ")
}
