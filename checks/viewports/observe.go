package viewports

import (
	"cmp"
	"context"

	"github.com/gauntlet-gate/gauntlet/checks/internal/browser"
)

// observation is what was seen of one page at one width.
type observation struct {
	url   string
	width int
	// err says why the page was not measured.
	err error
	layout
	tag        *tagFault
	screenshot string
	missing    []string
}

// layout and the types in it mirror those of inspect/measure.js.
type layout struct {
	Overflow *defect `json:"overflow"`
	Clipped  *defect `json:"clipped"`
	Pane     *defect `json:"pane"`
	// Screens and Misfit spare a call each on the many pages that need no
	// scrolling and have a sound viewport tag.
	Screens int  `json:"screens"`
	Misfit  bool `json:"misfit"`
}

type defect struct {
	Pixels    int          `json:"pixels"`
	Selector  string       `json:"selector"`
	Place     string       `json:"place"`
	Source    string       `json:"source"`
	Cause     cause        `json:"cause"`
	Text      string       `json:"text"`
	Container string       `json:"container"`
	Side      string       `json:"side"`
	Doubtful  bool         `json:"doubtful"`
	Others    []string     `json:"others"`
	Area      browser.Area `json:"area"`
}

type cause struct {
	CSS  string `json:"css"`
	Rule string `json:"rule"`
	Fix  string `json:"fix"`
}

// tagFault says that a touch screen does not lay the page out at its own width.
type tagFault struct {
	// Content is nil if there is no tag.
	Content     *string `json:"content"`
	LayoutWidth int     `json:"layoutWidth"`
	// HiddenPixels is the overflow that the page has with a proper tag.
	HiddenPixels int `json:"hiddenPixels"`
}

type screen struct {
	Width int  `json:"width"`
	Touch bool `json:"touch"`
}

func (v *visitor) observe(ctx context.Context, address string, files evidence) observation {
	device := screen{Width: v.options.Device.Width, Touch: v.options.Device.Touch}
	var seen observation
	err := v.open(ctx, address, func(ctx context.Context, page *browser.Page) (err error) {
		seen = observation{}
		if seen.layout, err = measure(ctx, page, device); err != nil {
			return err
		}
		seen.missing = page.Missing()
		if files != "" {
			if seen.screenshot, err = picture(ctx, page, seen.layout, files, fileName(address, device.Width, "")); err != nil {
				return err
			}
		}
		if seen.Misfit {
			seen.tag, err = browser.Call[*tagFault](ctx, page, "examineViewportTag", device)
		}
		return err
	})
	if err != nil {
		seen = observation{err: err}
	}
	seen.url, seen.width = address, device.Width
	return seen
}

// measure looks at the page at rest, and again on the way down and at the
// bottom: scrolling brings some overflow and takes other overflow away.
func measure(ctx context.Context, page *browser.Page, device screen) (layout, error) {
	top, err := browser.Call[layout](ctx, page, "measure", device)
	if err != nil || top.Overflow != nil {
		return top, err
	}
	var last layout
	atRest := func() (overflows bool, err error) {
		if err := page.Pass(ctx, afterScroll); err != nil {
			return false, err
		}
		last, err = browser.Call[layout](ctx, page, "measure", device)
		return last.Overflow != nil, err
	}
	moved, err := scroll(ctx, page, top.Screens, func() (bool, error) {
		if pixels, err := browser.Call[int](ctx, page, "sidewaysPixels", device); err != nil || pixels == 0 {
			return false, err
		}
		// Something may only be sliding in.
		return atRest()
	})
	if err != nil || !moved {
		return top, err
	}
	if last.Overflow == nil {
		_, err = atRest()
	}
	return last, err
}

// picture saves a screenshot with the worst defect outlined, if there is one.
func picture(ctx context.Context, page *browser.Page, seen layout, files evidence, name string) (string, error) {
	worst := seen.worst()
	if worst == nil {
		return "", nil
	}
	beyond := 0
	if worst == seen.Overflow {
		beyond = worst.Pixels
	}
	area, err := browser.Call[browser.Area](ctx, page, "outline", worst.Area, beyond)
	if err != nil {
		return "", err
	}
	png, err := page.Screenshot(ctx, area)
	if err != nil {
		return "", err
	}
	return files.save(name, png)
}

func (l layout) worst() *defect { return cmp.Or(l.Overflow, l.Clipped, l.Pane) }
