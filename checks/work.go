package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// An item is a piece of a round's work that exactly one shard must do.
type item struct {
	// name is the same in every run of one revision under one bar.
	name  string
	shard int
	// checks are those that cannot be judged without the item.
	checks   []gate.CheckID
	needsApp bool

	// block is the place of an independent block in the bar, from 1.
	block int
	trial string
	// pages is one of the groups that the app's pages are dealt into.
	pages Shard
}

type items []item

func (all items) names() []string {
	names := make([]string, len(all))
	for i, one := range all {
		names[i] = one.name
	}
	return names
}

func (all items) String() string {
	if len(all) == 0 {
		return "nothing but the diff checks"
	}
	return strings.Join(all.names(), "; ")
}

// listWork deals a round's work to a number of shards. It reads only the
// revision and the bar, so every shard and the merge come to the same list.
func (r *run) listWork(shards int) items {
	trialItems, pageItems := r.trialItems(), r.pageItems(shards)
	once := item{
		name: "the ordered blocks, headers and cross-run", shard: 1,
		checks: []gate.CheckID{gate.CheckProof, gate.CheckHeaders, gate.CheckCrossRun},
	}
	// A check with nothing to split still has to say why.
	if len(trialItems) == 0 {
		once.checks = append(once.checks, gate.CheckTrials)
	}
	if len(pageItems) == 0 {
		once.checks = append(once.checks, gate.CheckViewports)
	}

	dealt := slices.Concat(r.blockItems(), trialItems, pageItems)
	next := 0
	if slices.ContainsFunc(r.bar.Blocks, func(b contract.Block) bool { return !b.Setup && !b.Independent }) {
		next = 1
	}
	for i := range dealt {
		dealt[i].shard = (next+i)%shards + 1
	}
	return append(items{once}, dealt...)
}

func (r *run) blockItems() items {
	var listed items
	for at, block := range r.bar.Blocks {
		if !block.Independent {
			continue
		}
		last := block.Commands[len(block.Commands)-1]
		listed = append(listed, item{
			name:  fmt.Sprintf("block %d (%s:%d)", at+1, block.Path, last.Line),
			block: at + 1,
			// Cross-run reads the output of a block where it ran.
			checks:   []gate.CheckID{gate.CheckProof, gate.CheckCrossRun},
			needsApp: slices.ContainsFunc(block.Commands, func(c contract.Command) bool { return namesURL(c.Text, r.bar.Settings.Web.URL) }),
		})
	}
	return listed
}

func (r *run) checksApp() bool { return r.bar.Settings.Web.HasTarget() && !r.bar.WebSkipped }

func (r *run) trialIDs() []string {
	return trials.Input{Set: r.trials, Settings: r.bar.Settings}.IDs()
}

func (r *run) trialItems() items {
	if !r.checksApp() {
		return nil
	}
	var listed items
	for _, id := range r.trialIDs() {
		listed = append(listed, item{name: "trial " + id, trial: id, checks: []gate.CheckID{gate.CheckTrials}, needsApp: true})
	}
	return listed
}

// pageItems are groups and not pages, since only the running app can say which
// pages a crawl or a sitemap adds.
func (r *run) pageItems(shards int) items {
	web := r.bar.Settings.Web
	if !r.checksApp() || (web.APIOnly && !r.bar.CallsForViewports()) {
		return nil
	}
	groups := shards
	if !findsPages(web) {
		groups = min(shards, max(len(web.Paths), 1))
	}
	listed := make(items, groups)
	for i := range listed {
		group := Shard{Index: i + 1, Count: groups}
		listed[i] = item{name: "pages " + group.String(), pages: group, checks: []gate.CheckID{gate.CheckViewports}, needsApp: true}
	}
	return listed
}

func findsPages(web contract.Web) bool { return web.Crawl || web.Sitemap != "" }
