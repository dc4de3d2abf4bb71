package viewports

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/phrase"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// mostListed bounds the lists of pages and causes in a result.
const mostListed = 10

// judge turns what was seen into a result.
func judge(observations []observation) gate.Result {
	result := gate.Result{ID: gate.CheckViewports, Status: gate.StatusPass}
	var findings merger
	var failures failureList
	var missing, skipped []string
	for _, seen := range observations {
		result.Viewports = append(result.Viewports, seen.outcome())
		switch {
		case errors.Is(seen.err, errNotAPage):
			skipped = append(skipped, pagePath(seen.url))
		case seen.err != nil:
			failures.add(seen.url, seen.width, seen.err)
		}
		seen.report(&findings)
		missing = append(missing, seen.missing...)
	}
	result.Findings = findings.list()
	for _, reason := range failures.reasons() {
		result.MarkNotJudged(reason)
	}

	switch {
	case len(skipped) == len(observations):
		result.Status, result.Reason = gate.StatusNotApplicable, "no page is HTML, so there is no layout to examine"
	case len(skipped) > 0:
		result.Notes = append(result.Notes, "Not HTML, so not examined: "+strings.Join(shorten(slices.Compact(skipped)), ", "))
	}
	slices.Sort(missing)
	if len(missing) > 0 {
		result.Notes = append(result.Notes, "Measured although "+strings.Join(shorten(slices.Compact(missing)), "; "))
	}
	return result
}

func (o observation) outcome() gate.ViewportOutcome {
	outcome := gate.ViewportOutcome{URL: o.url, Viewport: o.width, Status: gate.StatusPass, Screenshot: o.screenshot}
	if worst := o.worst(); worst != nil {
		outcome.Selector = worst.Selector
	}
	switch {
	case errors.Is(o.err, errNotAPage):
		outcome.Status = gate.StatusNotApplicable
	case o.err != nil:
		outcome.Status = gate.StatusNotJudged
	case o.Overflow != nil:
		outcome.Status, outcome.OverflowPx = gate.StatusFail, o.Overflow.Pixels
	}
	return outcome
}

func (o observation) report(findings *merger) {
	at := fmt.Sprintf("At %dpx, ", o.width)
	if d := o.Overflow; d != nil {
		message := fmt.Sprintf("%s%s makes %s scroll sideways by %dpx", at, d.name(), pagePath(o.url), d.Pixels)
		findings.add(o.finding(overflow, message, d), d.Cause.CSS)
	}
	if d := o.Clipped; d != nil {
		message := fmt.Sprintf("%s%s cuts %dpx of text (%q) off %s on %s", at, d.cutter(), d.Pixels, d.Text, d.name(), pagePath(o.url))
		finding, likeness := o.finding(clipped, message, d), d.Cause.CSS
		if d.Doubtful {
			// It must not stand in for a blocking finding on another page.
			likeness += " (doubtful)"
			finding.Blocking, finding.Detail = false, "The cut may be part of the design."
		}
		findings.add(finding, likeness)
	}
	if d := o.Pane; d != nil {
		message := fmt.Sprintf("%s%s makes the pane %s of %s scroll sideways by %dpx", at, d.name(), d.Container, pagePath(o.url), d.Pixels)
		findings.add(o.finding(paneOverflow, message, d), d.Cause.CSS)
	}
	if o.tag != nil {
		finding := o.tagFinding(at)
		findings.add(finding, fmt.Sprint(finding.Blocking))
	}
}

func (o observation) finding(rule gate.Rule, message string, d *defect) gate.Finding {
	if d.Cause.CSS != "" {
		message += ". Likely cause: " + d.Cause.CSS
		if d.Source != "" {
			message += " on " + d.Source
		}
		if d.Cause.Rule != "" {
			message += " (from " + d.Cause.Rule + ")"
		}
	}
	finding := rule.Finding(message + ".")
	finding.URL, finding.Viewport, finding.Selector = o.url, o.width, d.Selector
	switch {
	case d.Cause.Fix == "":
	case rule.ID == clipped.ID:
		// The usual fix for a box that sticks out is to clip it.
		if !strings.Contains(d.Cause.Fix, "clip") {
			finding.Remedy = d.Cause.Fix + " " + meantCut
		}
	default:
		finding.Remedy = d.Cause.Fix
	}
	if len(d.Others) > 0 {
		finding.Detail = "Also past the edge: " + strings.Join(d.Others, ", ")
	}
	if o.screenshot != "" && d == o.worst() {
		finding.Evidence = []string{o.screenshot}
	}
	return finding
}

func (o observation) tagFinding(at string) gate.Finding {
	has := "has no viewport tag"
	if o.tag.Content != nil {
		has = fmt.Sprintf("has the viewport tag %.80q", *o.tag.Content)
	}
	message := fmt.Sprintf("%s%s %s, so it is laid out %dpx wide.", at, pagePath(o.url), has, o.tag.LayoutWidth)
	if o.tag.HiddenPixels > 0 {
		message += fmt.Sprintf(" That hides %dpx of overflow.", o.tag.HiddenPixels)
	}
	finding := noViewportMeta.Finding(message)
	finding.URL, finding.Viewport, finding.Blocking = o.url, o.width, o.tag.HiddenPixels > 0
	return finding
}

func (d *defect) cutter() string {
	switch {
	case d.Side == "height":
		return "too little height"
	case d.Side != "":
		return "the " + d.Side + " edge of the screen"
	case d.Container != "":
		return "the hidden overflow of " + d.Container
	}
	return "the edge of the screen"
}

func (d *defect) name() string {
	if d.Place == "" {
		return d.Selector
	}
	return fmt.Sprintf("%s (%s)", d.Selector, d.Place)
}

// merger folds one cause on many pages into one finding for each width.
type merger struct {
	causes    []*sharedCause
	sightings []Sighting
}

type sharedCause struct {
	first      gate.Finding
	key        string
	otherPages []string
}

func (m *merger) add(finding gate.Finding, likeness string) {
	m.sightings = append(m.sightings, Sighting{finding, likeness})
	key := fmt.Sprintf("%s %d %q %q", finding.Rule, finding.Viewport, finding.Selector, likeness)
	if at := slices.IndexFunc(m.causes, func(c *sharedCause) bool { return c.key == key }); at >= 0 {
		m.causes[at].otherPages = append(m.causes[at].otherPages, pagePath(finding.URL))
		return
	}
	m.causes = append(m.causes, &sharedCause{first: finding, key: key})
}

func (m *merger) list() []gate.Finding {
	var findings []gate.Finding
	for _, shared := range m.causes {
		finding := shared.first
		if len(shared.otherPages) > 0 {
			finding.Message += fmt.Sprintf(" The same on %s.", phrase.Count(len(shared.otherPages), "more page"))
			finding.Detail = strings.TrimSpace(finding.Detail + "\nAlso on: " + strings.Join(shorten(shared.otherPages), ", "))
		}
		findings = append(findings, finding)
	}
	return findings
}

// failureList words each cause once, however many pages and widths it stopped.
type failureList struct {
	causes []*failure
}

type failure struct {
	text string
	// namesPage says that text needs no page in front of it.
	namesPage bool
	pages     []string
	widths    []int
}

func (l *failureList) add(address string, width int, err error) {
	at := slices.IndexFunc(l.causes, func(f *failure) bool { return f.text == err.Error() })
	if at < 0 {
		at = len(l.causes)
		l.causes = append(l.causes, &failure{text: err.Error(), namesPage: errors.As(err, new(arrivalError))})
	}
	f := l.causes[at]
	f.pages, f.widths = append(f.pages, address), append(f.widths, width)
}

func (l *failureList) reasons() []string {
	var reasons []string
	for _, f := range l.causes {
		if f.namesPage {
			reasons = append(reasons, f.text)
			continue
		}
		pages := slices.Compact(f.pages)
		where := pages[0]
		if len(pages) > 1 {
			where += " and " + phrase.Count(len(pages)-1, "more page")
		}
		slices.Sort(f.widths)
		reasons = append(reasons, fmt.Sprintf("%s at %s: %s", where, listWidths(slices.Compact(f.widths)), f.text))
	}
	return shorten(reasons)
}

func shorten(items []string) []string {
	if len(items) <= mostListed {
		return items
	}
	return append(items[:mostListed:mostListed], fmt.Sprintf("and %d more", len(items)-mostListed))
}
