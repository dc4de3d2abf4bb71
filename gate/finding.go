package gate

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Finding is one thing that a check saw. Every text field may hold text from
// the change, so whatever shows a finding must escape it.
type Finding struct {
	ID       string   `json:"id"`
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Blocking bool     `json:"blocking"`
	Waivable bool     `json:"waivable"`
	Message  string   `json:"message"`
	Remedy   string   `json:"remedy"`

	// Path is relative to the repository's root, with forward slashes.
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
	// Subject is the enclosing test, or else the command, setting or trial
	// that the finding is about.
	Subject string `json:"subject,omitempty"`
	Before  string `json:"before,omitempty"`
	After   string `json:"after,omitempty"`

	URL      string `json:"url,omitempty"`
	Header   string `json:"header,omitempty"`
	Viewport int    `json:"viewport,omitempty"`
	Selector string `json:"selector,omitempty"`

	// Detail is preformatted text, such as a log's tail. It may differ from
	// run to run, so it is no part of the id.
	Detail string `json:"detail,omitempty"`
	// Evidence lists files, relative to the output folder.
	Evidence []string `json:"evidence,omitempty"`
	Waiver   *Waiver  `json:"waiver,omitempty"`
}

// Waiver is a maintainer's acceptance of one finding.
type Waiver struct {
	// Finding is the id of the finding.
	Finding string `json:"finding"`
	By      string `json:"by"`
	Reason  string `json:"reason"`
	// URL links to the comment that gave the waiver.
	URL string `json:"url,omitempty"`
	// Self marks a waiver by the change's own author.
	Self bool `json:"self,omitempty"`
}

// Identify returns the findings with an id on each that lacks one. An id
// covers what was seen and not where in the file, so it survives moved lines
// and rebases. Findings that are otherwise alike are numbered in order.
func Identify(findings []Finding) []Finding {
	identified := slices.Clone(findings)
	occurrences := map[string]int{}
	for i, finding := range identified {
		identity := finding.identity()
		occurrences[identity]++
		if finding.ID == "" {
			sum := sha256.Sum256([]byte(identity + strconv.Itoa(occurrences[identity])))
			identified[i].ID = hex.EncodeToString(sum[:8])
		}
	}
	return identified
}

func (f Finding) identity() string {
	parts := []string{
		f.Rule, f.Path, f.Subject, foldSpace(f.Before), foldSpace(f.After),
		pagePath(f.URL), f.Header, strconv.Itoa(f.Viewport), f.Selector,
	}
	return fmt.Sprintf("%q", parts)
}

func foldSpace(text string) string {
	return strings.Join(strings.Fields(text), " ")
}

// pagePath drops the origin, whose port may differ from run to run.
func pagePath(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || address == "" {
		return address
	}
	return parsed.RequestURI()
}

// Where names the place of a finding: a file and line, or a page and width.
func (f Finding) Where() string {
	switch {
	case f.URL != "" && f.Viewport > 0:
		return fmt.Sprintf("%s at %d px", pagePath(f.URL), f.Viewport)
	case f.URL != "":
		return pagePath(f.URL)
	case f.Line > 0:
		return fmt.Sprintf("%s:%d", f.Path, f.Line)
	default:
		return f.Path
	}
}
