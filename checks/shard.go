package checks

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/checks/viewports"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// maxShards is also the most jobs that a GitHub matrix can hold.
const maxShards = 256

// Shard is one of the parts that a round's work is split into, counted from 1.
// Its zero value is the whole.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// ParseShard reads "I/N". The empty text is the whole.
func ParseShard(text string) (Shard, error) {
	if text == "" {
		return Shard{}, nil
	}
	index, count, _ := strings.Cut(text, "/")
	var shard Shard
	shard.Index, _ = strconv.Atoi(index) // What is no number is 0, and so is refused.
	shard.Count, _ = strconv.Atoi(count)
	if !shard.Valid() {
		return Shard{}, fmt.Errorf("%.40q is not a shard; write I/N, such as 2/4, with I from 1 to N and N at most %d", text, maxShards)
	}
	return shard, nil
}

// Valid reports whether s names a part, and not the whole.
func (s Shard) Valid() bool { return 1 <= s.Index && s.Index <= s.Count && s.Count <= maxShards }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Work is a shard's account of what it took on.
type Work struct {
	Shard Shard `json:"shard"`
	// Bar is a digest of the contracts, and of the commands and trials that they
	// came to once waivers and frozen promises were applied.
	Bar   string   `json:"bar"`
	Items []string `json:"items"`
	// Pages lists the paths of all the app's pages as this shard found them, and
	// Examined those that it took.
	Pages    []string `json:"pages,omitempty"`
	Examined []string `json:"examined,omitempty"`
	// Sightings are the viewport findings before they are folded across pages.
	Sightings []viewports.Sighting `json:"sightings,omitempty"`
}

// barDigest is equal for runs that hold a change to the same bar.
func (r *run) barDigest() string {
	digest := sha256.New()
	standingTrials, _ := r.Change.Standing.Stat(path.Join(r.Dir, trials.Folder)) // With none, the id is "".
	fmt.Fprintf(digest, "%s %q %s %q %q\n", r.bar.Digest, r.Dir, standingTrials.ID, r.bar.Settings.Setup, r.trialIDs())
	for _, block := range r.bar.Blocks {
		fmt.Fprintf(digest, "%q %q %#v\n", block.Path, block.Fence(), block.Commands)
	}
	// A waiver of a loosened setting or trial changes the bar, and no file.
	for _, finding := range r.results[gate.CheckContract].Findings {
		if slices.ContainsFunc(r.Waivers, func(w gate.Waiver) bool { return w.Finding == finding.ID }) {
			fmt.Fprintln(digest, finding.ID)
		}
	}
	return fmt.Sprintf("sha256:%x", digest.Sum(nil))
}

// takeShare narrows the run to the diff checks and one shard's items.
func (r *run) takeShare() {
	r.share = slices.DeleteFunc(r.listWork(r.Shard.Count), func(i item) bool { return i.shard != r.Shard.Index })
	r.work = &Work{Shard: r.Shard, Bar: r.barDigest(), Items: r.share.names()}
	r.Only = []gate.CheckID{gate.CheckContract, gate.CheckLoweredBar, gate.CheckSecrets}
	for _, own := range r.share {
		// Whatever the item, the proof check runs its setup.
		r.Only = slices.Concat(r.Only, own.checks, []gate.CheckID{gate.CheckProof})
		if own.trial != "" {
			r.Trials.Share = append(r.Trials.Share, own.trial)
		}
	}
	r.announce(fmt.Sprintf("Shard %s takes %s", r.Shard, r.share))
}

// sharded reports whether the run is one shard of a round.
func (r *run) sharded() bool { return r.work != nil }

// leads reports whether the run does what is done once in a round.
func (r *run) leads() bool { return r.Shard.Index <= 1 }

// blocksOfShare are a shard's own blocks, with what they need. The blocks that
// are not independent may build the app, so they run wherever it does.
func (r *run) blocksOfShare() []contract.Block {
	ordinary := r.leads() || slices.ContainsFunc(r.share, func(i item) bool { return i.needsApp })
	var blocks []contract.Block
	for at, block := range r.bar.Blocks {
		own := slices.ContainsFunc(r.share, func(i item) bool { return i.block == at+1 })
		if own || block.Setup || (ordinary && !block.Independent) {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// ownPages narrows the app to the pages that this run examines.
func (r *run) ownPages(app *site.Site) *site.Site {
	at := slices.IndexFunc(r.share, func(i item) bool { return i.pages.Valid() })
	if at < 0 {
		return app
	}
	group := r.share[at].pages
	return app.Narrowed(func(position int) bool { return position%group.Count == group.Index-1 })
}

// pathsOf drops the origin of each page, whose port may differ between shards.
func pathsOf(app *site.Site) []string {
	paths := app.Pages()
	for i, address := range paths {
		paths[i] = pathOf(address)
	}
	return paths
}

func pathOf(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.RequestURI()
	}
	return address
}
