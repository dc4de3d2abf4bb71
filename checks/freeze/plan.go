package freeze

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// A plan is the list of blocks to run, in which no step runs twice for nothing.
type plan struct {
	blocks []contract.Block
	// planned holds the keys of the steps in blocks.
	planned map[string]bool
	// skipped are the standing blocks whose paths the change does not touch.
	skipped []contract.Block
	// setup are the standing blocks that are marked as setup.
	setup []contract.Block
}

func (p *plan) noteSetup(standing []contract.Block) {
	p.setup = append(p.setup, slices.DeleteFunc(slices.Clone(standing), func(b contract.Block) bool { return !b.Setup })...)
}

// addStanding adds blocks as they are, less the retired steps.
func (p *plan) addStanding(blocks []contract.Block, retired map[string]bool) {
	for _, block := range blocks {
		statements := statementsOf(block)
		last := lastIndex(statements, func(s statement) bool { return s.proves && !retired[s.key] })
		if !slices.ContainsFunc(statements, func(s statement) bool { return retired[s.key] }) {
			last = len(statements) - 1
		}
		p.add(block, slices.DeleteFunc(statements[:last+1], func(s statement) bool { return retired[s.key] && !s.lasts }))
	}
}

// addNew adds the part of each block that holds steps not yet planned. A step
// between two new ones runs again, as does one after a background command:
// either may prepare what follows.
func (p *plan) addNew(blocks []contract.Block) {
	isNew := func(s statement) bool { return s.proves && !p.planned[s.key] }
	for _, block := range blocks {
		statements := statementsOf(block)
		last := lastIndex(statements, isNew)
		if !slices.ContainsFunc(statements, func(s statement) bool { return s.proves }) {
			// The proof check says what is wrong with a block that proves nothing.
			last = lastIndex(statements, func(s statement) bool { return !p.planned[s.key] })
		}
		var kept []statement
		needed := false
		for _, s := range statements[:last+1] {
			needed = needed || isNew(s) || s.background
			if needed || s.lasts {
				kept = append(kept, s)
			}
		}
		p.add(block, kept)
	}
}

func (p *plan) add(block contract.Block, statements []statement) {
	if len(statements) == 0 {
		return
	}
	block.Commands = nil
	for _, s := range statements {
		block.Commands = append(block.Commands, s.Command)
		p.planned[s.key] = true
	}
	p.blocks = append(p.blocks, block)
}

func lastIndex(statements []statement, matches func(statement) bool) int {
	for i, s := range slices.Backward(statements) {
		if matches(s) {
			return i
		}
	}
	return -1
}

// maxPairs bounds the search for replacements, whose cost is its square.
const maxPairs = 200

// pairUp guesses which new text replaces each dropped one. It returns an index
// into added for each of dropped, or -1.
func pairUp(dropped, added []string) []int {
	type pair struct {
		from, to int
		likeness float64
	}
	var pairs []pair
	for from, old := range dropped[:min(len(dropped), maxPairs)] {
		for to, next := range added[:min(len(added), maxPairs)] {
			if score := likeness(old, next); score > 0 || len(dropped) == len(added) {
				pairs = append(pairs, pair{from, to, score})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.likeness, a.likeness) })
	replacements := slices.Repeat([]int{-1}, len(dropped))
	for _, p := range pairs {
		if replacements[p.from] < 0 && !slices.Contains(replacements, p.to) {
			replacements[p.from] = p.to
		}
	}
	return replacements
}

// likeness is the share of words that two texts have in common.
func likeness(a, b string) float64 {
	words, others := strings.Fields(a), strings.Fields(b)
	total, shared := len(words)+len(others), 0
	inOther := map[string]bool{}
	for _, word := range others {
		inOther[word] = true
	}
	for _, word := range words {
		if inOther[word] {
			shared++
		}
	}
	return float64(2*shared) / float64(max(total, 1))
}

// replacementsOf pairs dropped steps with added ones; nil stands for none.
func replacementsOf(dropped, added []step) []*step {
	texts := func(steps []step) []string {
		all := make([]string, len(steps))
		for i, s := range steps {
			all[i] = s.Text
		}
		return all
	}
	replacements := make([]*step, len(dropped))
	for i, at := range pairUp(texts(dropped), texts(added)) {
		if at >= 0 {
			replacements[i] = &added[at]
		}
	}
	return replacements
}
