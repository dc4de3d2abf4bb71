package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/proof"
	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/checks/viewports"
	"github.com/gauntlet-gate/gauntlet/gate"
)

func resultsOf(id gate.CheckID, parts []Part) []gate.Result {
	var results []gate.Result
	for _, part := range parts {
		if at := slices.IndexFunc(part.Results, func(result gate.Result) bool { return result.ID == id }); at >= 0 {
			results = append(results, part.Results[at])
		}
	}
	return results
}

// join makes one result of the shards' results for a check, as one machine
// would have had it.
func (r *run) join(id gate.CheckID, parts []Part) gate.Result {
	results := resultsOf(id, parts)
	joined := combine(id, results)
	switch id {
	case gate.CheckProof:
		r.joinProofs(&joined, results)
	case gate.CheckCrossRun:
		joined.Findings = r.joinByCommand(results)
	case gate.CheckTrials:
		trials.Join(&joined, results, r.trialIDs())
	case gate.CheckViewports:
		var pages []string
		var sightings []viewports.Sighting
		for _, part := range parts {
			pages, sightings = unique(pages, part.Pages), append(sightings, part.Sightings...)
		}
		viewports.Join(&joined, sightings, pages, r.bar.Settings.Web)
	}
	return joined
}

// combine keeps all that any result says, once. A check is not judged if any
// part of it is, and applies if any part does.
func combine(id gate.CheckID, results []gate.Result) gate.Result {
	joined := gate.Result{ID: id, Status: gate.StatusNotApplicable}
	var unjudged []string
	for _, result := range results {
		switch result.Status {
		case gate.StatusPass:
			joined.Status = gate.StatusPass
		case gate.StatusNotApplicable:
			joined.Reason = cmp.Or(joined.Reason, result.Reason)
		default:
			unjudged = unique(unjudged, []string{result.Reason})
		}
		joined.Summary, joined.Notes = cmp.Or(joined.Summary, result.Summary), unique(joined.Notes, result.Notes)
		joined.Findings = union(joined.Findings, result.Findings, func(f gate.Finding) string { return f.ID })
		joined.Headers, joined.Viewports = append(joined.Headers, result.Headers...), append(joined.Viewports, result.Viewports...)
	}
	if joined.Status == gate.StatusPass {
		joined.Reason = ""
	}
	for _, reason := range unjudged {
		joined.MarkNotJudged(reason)
	}
	return joined
}

func unique(kept, more []string) []string {
	return union(kept, more, func(text string) string { return text })
}

// union adds to kept what more has and kept lacks. What more holds twice, the
// union holds twice.
func union[T any](kept, more []T, key func(T) string) []T {
	held := map[string]int{}
	for _, one := range kept {
		held[key(one)]++
	}
	for _, one := range more {
		if held[key(one)]--; held[key(one)] < 0 {
			kept = append(kept, one)
		}
	}
	return kept
}

// joinProofs lists each command once, in the contract's order. Of the setup and
// the blocks that several shards ran, the worst run counts.
func (r *run) joinProofs(joined *gate.Result, results []gate.Result) {
	badness := []gate.Status{gate.StatusNotApplicable, gate.StatusPass, gate.StatusNotJudged, gate.StatusFail}
	places := map[string]int{}
	for _, result := range results {
		repeats := map[string]int{}
		for _, receipt := range result.Receipts {
			command := receipt.Source + " " + receipt.Command
			repeats[command]++
			key := fmt.Sprint(repeats[command], " ", command)
			if at, seen := places[key]; !seen {
				places[key], joined.Receipts = len(joined.Receipts), append(joined.Receipts, receipt)
			} else if slices.Index(badness, receipt.Status) > slices.Index(badness, joined.Receipts[at].Status) {
				joined.Receipts[at] = receipt
			}
		}
	}
	order := r.commandOrder()
	slices.SortStableFunc(joined.Receipts, func(a, b gate.Receipt) int { return order[a.Source+" "+a.Command] - order[b.Source+" "+b.Command] })
	joined.Findings = r.joinByCommand(results)
	if joined.Status != gate.StatusNotApplicable {
		joined.Summary = proof.Summary(joined.Receipts)
	}
}

// joinByCommand numbers findings afresh: two blocks that fail in the same words
// give the same id on two shards, and must give two in the round.
func (r *run) joinByCommand(results []gate.Result) []gate.Finding {
	var findings []gate.Finding
	for _, result := range results {
		findings = union(findings, result.Findings, func(f gate.Finding) string {
			return fmt.Sprintf("%q", []string{f.Rule, f.Where(), f.Subject, f.Before, f.After})
		})
	}
	order := r.commandOrder()
	slices.SortStableFunc(findings, func(a, b gate.Finding) int { return order[a.Where()+" "+a.Subject] - order[b.Where()+" "+b.Subject] })
	for i, finding := range findings {
		if order[finding.Where()+" "+finding.Subject] > 0 {
			findings[i].ID = ""
		}
	}
	return gate.Identify(findings)
}

// commandOrder gives the place in the bar, from 1, of each "file:line command".
func (r *run) commandOrder() map[string]int {
	order, place := map[string]int{}, 0
	for _, block := range r.bar.Blocks {
		for _, command := range block.Commands {
			place++
			key := fmt.Sprintf("%s:%d %s", block.Path, command.Line, r.Runner.Masker.Mask(command.Text))
			order[key] = cmp.Or(order[key], place)
		}
	}
	return order
}
