package ci

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/document"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

var mergeRequest = context{
	"$CI_PIPELINE_SOURCE": "merge_request_event", "$CI_MERGE_REQUEST_ID": "1", "$CI_MERGE_REQUEST_IID": "1", "$CI_COMMIT_TAG": "",
	"$CI_COMMIT_BRANCH": "topic", "$CI_COMMIT_REF_NAME": "topic", "$CI_DEFAULT_BRANCH": "main", "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
}

// definition is a top-level entry of a GitLab pipeline, with its file.
type definition struct {
	*document.Node
	file string
}

type gitLab map[string][]definition

const (
	maxIncludes    = 100
	maxScriptLines = 1000
)

func readGitLab(side *revision.Side, name string) []task.Task {
	g := gitLab{}
	var order []string
	for files, i := []string{name}, 0; i < min(len(files), maxIncludes); i++ {
		root := side.Document(files[i])
		for _, included := range root.Get("include").Items() {
			files = append(files, path.Join(".", cmp.Or(included.Get("local").Value(), included.Text)))
		}
		for _, entry := range root.Fields() {
			if g[entry.Key] == nil {
				order = append(order, entry.Key)
			}
			g[entry.Key] = append(g[entry.Key], definition{entry, files[i]})
		}
	}
	var jobs []task.Task
	for _, key := range order {
		if commands := g.get(key, "script"); commands.Node != nil && !strings.HasPrefix(key, ".") {
			step := task.Step{Name: key, Dir: ".", Options: strictShell, Restrictions: g.restrictions(key), Retry: g.retry(key)}
			for _, variables := range append(slices.Clip(g["variables"]), g.get(key, "variables")) {
				step = withEnv(step, variables.file, variables.Node)
			}
			job := task.Task{Name: name + " " + key}
			for _, part := range []definition{cmp.Or(g.get(key, "before_script"), g.get("default", "before_script")), commands} {
				job.Steps = append(job.Steps, scriptOf(step, part.file, g.dereferenced(part.Node, new(int)))...)
			}
			jobs = append(jobs, job)
		}
	}
	return jobs
}

// get returns a job's setting, or that of a template that it extends.
func (g gitLab) get(job, key string) definition {
	for queue, i := []string{job}, 0; i < min(len(queue), maxIncludes); i++ {
		for _, d := range g[queue[i]] {
			if node := d.Get(key); node != nil {
				return definition{node, d.file}
			}
			parents := d.Get("extends").Values()
			slices.Reverse(parents)
			queue = append(queue, parents...)
		}
	}
	return definition{}
}

// dereferenced puts in a script what each `!reference [.job, key]` stands for.
func (g gitLab) dereferenced(commands *document.Node, visited *int) *document.Node {
	if *visited++; commands == nil || commands.Kind != document.List || *visited > maxScriptLines {
		return commands
	}
	if names := commands.Values(); len(names) == 2 && g.get(names[0], names[1]).Node != nil {
		return g.dereferenced(g.get(names[0], names[1]).Node, visited)
	}
	resolved := &document.Node{Kind: document.List, Line: commands.Line}
	for _, item := range commands.Children {
		resolved.Children = append(resolved.Children, g.dereferenced(item, visited))
	}
	return resolved
}

func (g gitLab) retry(job string) task.Place {
	retry := cmp.Or(g.get(job, "retry"), g.get("default", "retry"))
	if retry.Node == nil || (retry.Get("when") != nil && !slices.Contains(retry.Get("when").Values(), "script_failure")) {
		return task.Place{}
	}
	return task.Place{Path: retry.file, Line: retry.Line, Text: "--retry=" + cmp.Or(retry.Get("max").Value(), retry.Text)}
}

func (g gitLab) restrictions(job string) []task.Restriction {
	restrictions := slices.Concat(ruleRestrictions(g.get("workflow", "rules")), ruleRestrictions(g.get(job, "rules")))
	restrictions = append(restrictions, outcome(g.get(job, "when"), g.get(job, "allow_failure"))...)
	if only := g.get(job, "only"); only.Node != nil {
		refs := cmp.Or(only.Get("refs"), only.Node).Values()
		if !slices.Contains(refs, "merge_requests") && !slices.Contains(refs, "branches") {
			restrictions = append(restrictions, task.Conditional(placeOf(only.file, only.Node)))
		}
	}
	if except := g.get(job, "except"); slices.Contains(except.Values(), "merge_requests") || slices.Contains(except.Values(), "branches") {
		restrictions = append(restrictions, task.Conditional(placeOf(except.file, except.Node)))
	}
	return restrictions
}

func outcome(when, allowFailure definition) []task.Restriction {
	switch {
	case slices.Contains([]string{"never", "manual", "on_failure"}, when.Value()):
		return []task.Restriction{task.Never(placeOf(when.file, when.Node))}
	case allowFailure.Value() == "true" || slices.Contains(allowFailure.Get("exit_codes").Values(), "1"):
		return []task.Restriction{task.Tolerated(placeOf(allowFailure.file, allowFailure.Node))}
	}
	return nil
}

// ruleRestrictions applies the first rule that matches a merge request.
func ruleRestrictions(rules definition) []task.Restriction {
	if rules.Node == nil {
		return nil
	}
	var restrictions []task.Restriction
	unmatched := task.Never(placeOf(rules.file, rules.Node))
	for _, rule := range rules.Items() {
		result := outcome(definition{rule.Get("when"), rules.file}, definition{rule.Get("allow_failure"), rules.file})
		switch condition := cmp.Or(rule.Get("if"), &document.Node{Text: "true"}); mergeRequest.truth(condition.Text) {
		case yes:
			return slices.Concat(restrictions, result, pathFilters(rules.file, rule.Get("changes"), nil))
		case maybe:
			if unmatched = task.Conditional(placeOf(rules.file, condition)); result != nil {
				restrictions = append(restrictions, unmatched)
			}
		case no:
		}
	}
	return append(restrictions, unmatched)
}
