package viewports

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gauntlet-gate/gauntlet/checks/internal/browser"
	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// tallestPhoto bounds the memory that one comparison takes.
const tallestPhoto = 8000

// Baseline is how the base revision's pages look. It is taken before the head
// is served, because both want the same port.
type Baseline struct {
	// start is the time that both revisions' pages believe it is.
	start time.Time
	// store holds the pictures, so that memory does not grow with the pages.
	store  *git.TempDir
	photos map[view]storedPhoto
}

// view is a page, whatever its origin, at a width.
type view struct {
	page  string
	width int
}

type photo struct {
	png    []byte
	masked []browser.Area
}

type storedPhoto struct {
	view
	file   string
	masked []browser.Area
	err    error
}

// Photograph takes a picture of every page of the base revision's app at every
// width. The caller must close the baseline.
func Photograph(ctx context.Context, base *site.Site, web contract.Web) (*Baseline, error) {
	chromium, err := browser.Start(ctx, web.Browser)
	if err != nil {
		return nil, err
	}
	defer chromium.Close()
	store, err := git.NewTempDir()
	if err != nil {
		return nil, err
	}

	b := &Baseline{start: time.Now(), store: store, photos: map[view]storedPhoto{}}
	taken := sweep(chromium, base, web, b.start, func(v *visitor, address string) storedPhoto {
		width := v.options.Device.Width
		stored := storedPhoto{view: view{pagePath(address), width}, file: filepath.Join(store.Path, fileName(address, width, ""))}
		shot, err := v.photograph(ctx, address, web.Visual.Masks)
		if err == nil {
			err = os.WriteFile(stored.file, shot.png, 0o600)
		}
		stored.masked, stored.err = shot.masked, err
		return stored
	})
	for _, stored := range taken {
		b.photos[stored.view] = stored
	}
	return b, nil
}

// Close deletes the pictures.
func (b *Baseline) Close() { b.store.Remove() }

var errNewPage = errors.New("the base has no such page")

func (b *Baseline) photoOf(address string, width int) (photo, error) {
	stored, found := b.photos[view{pagePath(address), width}]
	var arrival arrivalError
	switch {
	case !found, errors.Is(stored.err, errNotAPage),
		errors.As(stored.err, &arrival) && (arrival.status == http.StatusNotFound || arrival.status == http.StatusGone):
		return photo{}, errNewPage
	case stored.err != nil:
		return photo{}, fmt.Errorf("at the base revision, %s", stored.err.Error())
	}
	png, err := os.ReadFile(stored.file)
	return photo{png: png, masked: stored.masked}, err
}

// photograph pictures the whole page, once its lazy parts are in and it is still.
func (v *visitor) photograph(ctx context.Context, address string, masks []string) (shot photo, err error) {
	err = v.open(ctx, address, func(ctx context.Context, page *browser.Page) error {
		screens, err := browser.Call[int](ctx, page, "screensToScroll")
		if err != nil {
			return err
		}
		if _, err := scroll(ctx, page, screens, func() (bool, error) { return false, nil }); err != nil {
			return err
		}
		if _, err := browser.Call[struct{}](ctx, page, "scrollToTop"); err != nil {
			return err
		}
		if err := page.Pass(ctx, afterScroll); err != nil {
			return err
		}
		still, err := browser.Call[struct {
			Area    browser.Area   `json:"area"`
			Masked  []browser.Area `json:"masked"`
			Invalid []string       `json:"invalid"`
		}](ctx, page, "holdStill", append([]string{}, masks...))
		if err != nil {
			return err
		}
		if len(still.Invalid) > 0 {
			return fmt.Errorf("web.visual.masks has %q, which is not a CSS selector: write it like .avatar", still.Invalid[0])
		}
		still.Area.Height = min(still.Area.Height, tallestPhoto)
		shot.masked = still.Masked
		shot.png, err = page.Screenshot(ctx, still.Area)
		return err
	})
	return shot, err
}
