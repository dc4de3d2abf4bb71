package checks

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
)

// Merge is what a round's shards handed in.
type Merge struct {
	Parts []Part
	// Faults says what was wrong with shards that could not be read in full, or
	// that are of another revision.
	Faults []string
}

// Part is what one shard saw.
type Part struct {
	// Source names the shard's folder in messages.
	Source string `json:"-"`
	Work
	Results []gate.Result `json:"results"`
}

func (p Part) String() string { return fmt.Sprintf("shard %s (%s)", p.Shard, p.Source) }

// merge takes the shards' results in the place of running the change's code.
// The diff checks and the critic are the merge's own, so no shard can sway them.
func (r *run) merge() {
	parts, faults := r.admit()
	faults = slices.Concat(r.Merge.Faults, faults)
	count := shardCount(parts)
	faults = append(faults, rollCall(parts, count)...)

	for _, id := range executing {
		r.results[id] = r.join(id, parts)
	}
	r.takeAnnotations(parts)
	for _, due := range r.listWork(max(count, 1)) {
		if fault := due.account(parts, count); fault != "" {
			r.markNotJudged(fault, due.checks...)
			r.incomplete = true
		}
	}
	if fault := accountForPages(parts); fault != "" && r.results[gate.CheckViewports].Status != gate.StatusNotJudged {
		r.markNotJudged(fault, gate.CheckViewports)
	}
	if r.incomplete && len(faults) == 0 {
		faults = []string{"the shards did not do each item of the work exactly once; run them all again, with the same version of Gauntlet"}
	}
	// No setting can make the contract check optional.
	for _, fault := range faults {
		r.markNotJudged(fault, gate.CheckContract)
		r.incomplete = true
	}
}

func (r *run) markNotJudged(reason string, ids ...gate.CheckID) {
	for _, id := range ids {
		result := r.results[id]
		result.MarkNotJudged(reason)
		r.results[id] = result
	}
}

// admit returns, in order, the parts that were held to this bar.
func (r *run) admit() (parts []Part, faults []string) {
	bar := r.barDigest()
	for _, part := range r.Merge.Parts {
		if part.Bar == bar {
			parts = append(parts, part)
			continue
		}
		faults = append(faults, fmt.Sprintf("%s is from another contract; run it again with the contract, trials and waivers that the merge has", part))
	}
	slices.SortStableFunc(parts, func(a, b Part) int { return a.Shard.Index - b.Shard.Index })
	return parts, faults
}

// shardCount is the N that most parts name, or 0 if there is no part.
func shardCount(parts []Part) int {
	votes, count := map[int]int{}, 0
	for _, part := range parts {
		votes[part.Shard.Count]++
	}
	for _, named := range slices.Sorted(maps.Keys(votes)) {
		if votes[named] >= votes[count] {
			count = named
		}
	}
	return count
}

// rollCall names each shard that is missing, repeated or of another split.
func rollCall(parts []Part, count int) (faults []string) {
	if count == 0 {
		return []string{"there is no shard of this revision and contract to merge; run `gauntlet run --shard I/N` for each I, and name their output folders"}
	}
	sources := map[Shard][]string{}
	for _, part := range parts {
		if sources[part.Shard] = append(sources[part.Shard], part.Source); part.Shard.Count != count {
			faults = append(faults, fmt.Sprintf("%s is not one of %d shards, as the others are; leave it out", part, count))
		}
	}
	for index := 1; index <= count; index++ {
		switch shard := (Shard{index, count}); len(sources[shard]) {
		case 0:
			faults = append(faults, fmt.Sprintf("shard %s is missing; run `gauntlet run --shard %s`, and merge again", shard, shard))
		case 1:
		default:
			faults = append(faults, fmt.Sprintf("shard %s is duplicated (%s); give it once", shard, strings.Join(sources[shard], ", ")))
		}
	}
	return faults
}

// account says what is wrong, unless exactly one part did the item and has a
// result for each of its checks.
func (i item) account(parts []Part, count int) string {
	done := 0
	for _, part := range parts {
		answers := !slices.ContainsFunc(i.checks, func(id gate.CheckID) bool { return len(resultsOf(id, []Part{part})) == 0 })
		if answers && slices.Contains(part.Items, i.name) {
			done++
		}
	}
	switch {
	case done == 1:
		return ""
	case count == 0:
		return "no shard did " + i.name
	case done == 0:
		return fmt.Sprintf("shard %s has no result for %s", Shard{i.shard, count}, i.name)
	default:
		return fmt.Sprintf("%d shards did %s", done, i.name)
	}
}

// accountForPages says what is wrong, unless each page that any shard found was
// examined exactly once.
func accountForPages(parts []Part) string {
	times := map[string]int{}
	for _, part := range parts {
		for _, page := range part.Pages {
			times[page] += 0
		}
		for _, page := range part.Examined {
			times[page]++
		}
	}
	for _, page := range slices.Sorted(maps.Keys(times)) {
		if times[page] != 1 {
			return fmt.Sprintf("the shards found different pages, so %s was examined %d times; "+
				"make the app's links and sitemap the same on every start, or list the pages in web.paths", page, times[page])
		}
	}
	return ""
}

// takeAnnotations keeps what cross-run added to the messages of the diff scan.
func (r *run) takeAnnotations(parts []Part) {
	annotated := map[string]string{}
	for _, result := range resultsOf(gate.CheckLoweredBar, parts) {
		for _, finding := range result.Findings {
			if len(finding.Message) > len(annotated[finding.ID]) {
				annotated[finding.ID] = finding.Message
			}
		}
	}
	scanned := r.results[gate.CheckLoweredBar]
	scanned.Findings = gate.Identify(scanned.Findings)
	for i, finding := range scanned.Findings {
		if strings.HasPrefix(annotated[finding.ID], finding.Message) {
			scanned.Findings[i].Message = annotated[finding.ID]
		}
	}
	r.results[gate.CheckLoweredBar] = scanned
}
