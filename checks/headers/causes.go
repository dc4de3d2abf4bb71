package headers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
)

const pagesListed = 10

// causes gathers findings so that one cause on many pages is one finding.
type causes []cause

type cause struct {
	finding gate.Finding
	pages   []string
}

func (all *causes) add(page string, findings []gate.Finding) {
	for _, finding := range findings {
		at := slices.IndexFunc(*all, func(c cause) bool {
			return c.finding.Rule == finding.Rule && c.finding.Message == finding.Message
		})
		switch {
		case at < 0:
			*all = append(*all, cause{finding, []string{page}})
		case !slices.Contains((*all)[at].pages, page):
			(*all)[at].pages = append((*all)[at].pages, page)
		}
	}
}

// findings gives each cause as a finding on the first page that showed it.
func (all causes) findings() []gate.Finding {
	var findings []gate.Finding
	for _, c := range all {
		finding := c.finding
		finding.URL = c.pages[0]
		if len(c.pages) > 1 {
			finding.Message += fmt.Sprintf(" (on %d pages)", len(c.pages))
			listed := strings.Join(c.pages[:min(len(c.pages), pagesListed)], "\n")
			if len(c.pages) > pagesListed {
				listed += fmt.Sprintf("\nand %d more", len(c.pages)-pagesListed)
			}
			finding.Detail = strings.TrimSpace(finding.Detail + "\n" + listed)
		}
		findings = append(findings, finding)
	}
	return findings
}
