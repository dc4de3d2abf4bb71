// Package viewports opens the app's pages in Chromium at phone, tablet and
// desktop widths, and reports those that scroll sideways or cut text off. It
// can also compare how they look with the base revision.
package viewports

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gauntlet-gate/gauntlet/checks/internal/browser"
	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// mostTabs bounds the widths that are examined side by side.
const mostTabs = 3

// Check examines every page of the site at every width. It saves a screenshot
// of each defect under outDir, unless that is "".
func Check(ctx context.Context, app *site.Site, web contract.Web, outDir string) gate.Result {
	result, _ := Survey(ctx, app, web, outDir)
	return result
}

// Survey is Check, and also returns what Join needs.
func Survey(ctx context.Context, app *site.Site, web contract.Web, outDir string) (gate.Result, []Sighting) {
	chromium, err := browser.Start(ctx, web.Browser)
	if err != nil {
		return gate.NotJudged(gate.CheckViewports, err.Error()), nil
	}
	defer chromium.Close()

	observations := observeAll(ctx, chromium, app, web, evidence(outDir))
	result := judge(observations)
	result.Summary = summary(len(app.Pages()), web)
	return result, sightingsOf(observations)
}

func observeAll(ctx context.Context, chromium *browser.Browser, app *site.Site, web contract.Web, files evidence) []observation {
	return sweep(chromium, app, web, time.Time{}, func(v *visitor, address string) observation {
		return v.observe(ctx, address, files)
	})
}

// sweep visits every page on every device, and returns what was seen by page
// and then by width. Each device has one visitor, who takes the pages in order,
// so that what one page stores for the next is the same on every run.
func sweep[T any](chromium *browser.Browser, app *site.Site, web contract.Web, replay time.Time, visit func(*visitor, string) T) []T {
	pages, screens := app.Pages(), devices(web.Widths)
	seen := make([]T, len(pages)*len(screens))
	var group errgroup.Group
	group.SetLimit(mostTabs)
	for column, device := range screens {
		group.Go(func() error {
			v := newVisitor(chromium, app, web, browser.Options{Device: device, Replay: replay})
			defer v.close()
			for row, address := range pages {
				seen[row*len(screens)+column] = visit(v, address)
			}
			return nil
		})
	}
	_ = group.Wait() // A failed visit is part of what was seen.
	return seen
}

// devices returns the three standard screens and any extra, narrowest first.
func devices(extra []int) []browser.Device {
	const narrowestTablet, narrowestDesktop = 600, 1024
	widths := slices.Concat([]int{375, 768, 1280}, extra)
	slices.Sort(widths)
	var screens []browser.Device
	for _, width := range slices.Compact(widths) {
		switch {
		case width < narrowestTablet:
			screens = append(screens, browser.Device{Width: width, Height: 667, Touch: true})
		case width < narrowestDesktop:
			screens = append(screens, browser.Device{Width: width, Height: 1024, Touch: true})
		default:
			screens = append(screens, browser.Device{Width: width, Height: 800})
		}
	}
	return screens
}

func widthsOf(screens []browser.Device) []int {
	widths := make([]int, len(screens))
	for i, device := range screens {
		widths[i] = device.Width
	}
	return widths
}

// listWidths gives "375, 768 and 1280px".
func listWidths(widths []int) string {
	words := make([]string, len(widths))
	for i, width := range widths {
		words[i] = strconv.Itoa(width)
	}
	last := len(words) - 1
	if last == 0 {
		return words[0] + "px"
	}
	return strings.Join(words[:last], ", ") + " and " + words[last] + "px"
}
