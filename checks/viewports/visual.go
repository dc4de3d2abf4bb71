package viewports

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/browser"
	"github.com/gauntlet-gate/gauntlet/checks/internal/phrase"
	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// comparison is one page at one width, against the base.
type comparison struct {
	url   string
	width int
	err   error
	// change is nil if the page looks the same.
	change *gate.Finding
}

// Compare pictures the head's pages, and adds to the result of Check a finding
// for each that differs from the baseline by more than the threshold.
func (b *Baseline) Compare(ctx context.Context, head *site.Site, settings contract.Settings, outDir string, result *gate.Result) {
	web := settings.Web
	chromium, err := browser.Start(ctx, web.Browser)
	if err != nil {
		NotCompared(settings, err.Error(), result)
		return
	}
	defer chromium.Close()

	comparisons := sweep(chromium, head, web, b.start, func(v *visitor, address string) comparison {
		change, err := b.compare(ctx, v, address, web.Visual, evidence(outDir))
		return comparison{url: address, width: v.options.Device.Width, change: change, err: err}
	})
	var failures failureList
	var fresh []string
	compared := 0
	for _, c := range comparisons {
		switch {
		case errors.Is(c.err, errNotAPage):
		case errors.Is(c.err, errNewPage):
			fresh = append(fresh, pagePath(c.url))
		case c.err != nil:
			failures.add(c.url, c.width, c.err)
		case c.change != nil:
			result.Findings = append(result.Findings, *c.change)
			fallthrough
		default:
			compared++
		}
	}
	result.Summary += fmt.Sprintf(", %s compared with the base", phrase.Count(compared, "screenshot"))
	if len(fresh) > 0 {
		result.Notes = append(result.Notes, "Not in the base, so not compared: "+strings.Join(shorten(slices.Compact(fresh)), ", "))
	}
	if reasons := failures.reasons(); len(reasons) > 0 {
		NotCompared(settings, strings.Join(reasons, "\n"), result)
	}
}

// NotCompared records why looks could not be compared with the base. Where a
// visual change would block, that leaves the check not judged. Where it would
// only warn, it is a warning too, so that a broken base does not stop its repair.
func NotCompared(settings contract.Settings, reason string, result *gate.Result) {
	message := "The pages' looks were not compared with the base: " + reason
	if settings.Rules[visualChange.ID] == gate.Block {
		result.MarkNotJudged(message)
		return
	}
	headline, detail, _ := strings.Cut(message, "\n")
	finding := visualChange.Finding(headline)
	finding.Detail = detail
	finding.Remedy = "Make the base revision build and serve: web.visual.build lists the commands that prepare it."
	result.Findings = append(result.Findings, finding)
}

func (b *Baseline) compare(ctx context.Context, v *visitor, address string, visual contract.Visual, files evidence) (*gate.Finding, error) {
	width := v.options.Device.Width
	after, err := v.photograph(ctx, address, visual.Masks)
	if err != nil {
		return nil, err
	}
	before, err := b.photoOf(address, width)
	if err != nil || bytes.Equal(before.png, after.png) {
		return nil, err
	}
	old, oldErr := decodePNG(before.png)
	now, nowErr := decodePNG(after.png)
	if err := errors.Join(oldErr, nowErr); err != nil {
		return nil, err
	}
	diff := comparePixels(old, now, slices.Concat(before.masked, after.masked))
	if diff.percent() <= visual.Threshold {
		return nil, nil
	}

	message := fmt.Sprintf("At %dpx, %.2f%% of %s (%s) differs from the base, between %dpx and %dpx from the top.",
		width, max(diff.percent(), 0.01), pagePath(address), phrase.Count(diff.changed, "pixel"), diff.bounds.Min.Y, diff.bounds.Max.Y)
	if old.Rect.Dy() != now.Rect.Dy() {
		message += fmt.Sprintf(" Its height went from %dpx to %dpx.", old.Rect.Dy(), now.Rect.Dy())
	}
	finding := visualChange.Finding(message)
	finding.URL, finding.Viewport = address, width
	if files != "" {
		finding.Evidence, err = saveComparison(files, address, width, before, after, diff)
	}
	return &finding, err
}

func saveComparison(files evidence, address string, width int, before, after photo, diff difference) ([]string, error) {
	marked, err := encodePNG(diff.picture)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, picture := range []struct {
		suffix string
		png    []byte
	}{{"-before", before.png}, {"-after", after.png}, {"-difference", marked}} {
		path, err := files.save(fileName(address, width, picture.suffix), picture.png)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}
