package viewports

import (
	"image"
	"image/color"
	"image/draw"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gauntlet-gate/gauntlet/checks/internal/browser"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

func TestVisualChanges(t *testing.T) {
	const restless = `<style>@keyframes turn{to{rotate:1turn}}</style><p style="width:40px;animation:turn 1s linear infinite">Wait</p>
<p id="slide" style="transition:margin .3s">Slide</p><script>let at = 0; const next = () => setTimeout(() => { slide.style.marginLeft = ++at * 9 + 'px' }, 500);
slide.ontransitionend = next; next(); setInterval(() => fetch('/ping'), 1000)</script>
<input autofocus><p id="now"></p><script>setInterval(() => { now.textContent = new Date().toISOString() + Math.random() }, 1000)</script>`
	lowDown := func(colour string) string {
		return `<div style="height:2000px"></div><div style="margin-left:auto;width:200px;height:200px;background:` + colour + `"></div>`
	}
	dot := func(colour string) string {
		return `<div style="width:9px;height:9px;background:` + colour + `"></div>`
	}
	base := map[string]string{"restless": restless, "low": lowDown("blue"), "masked": `<h1 class="ad">Buy this</h1>`, "slight": dot("blue")}
	head := map[string]string{"restless": restless, "low": lowDown("green"), "masked": `<h1 class="ad">Buy that one</h1>`, "slight": dot("green"), "new": "<p>New</p>"}
	names := []string{"restless", "low", "masked", "slight", "new"}
	settings := contract.Settings{Web: contract.Web{Visual: contract.Visual{Enabled: true, Masks: []string{".ad"}, Threshold: 0.04}}}

	baseline, err := Photograph(t.Context(), siteOf(t, serve(t, pageHandler(base)), names...), settings.Web)
	if err != nil {
		t.Fatal(err)
	}
	defer baseline.Close()
	result, out := gate.Result{Status: gate.StatusPass}, t.TempDir()
	baseline.Compare(t.Context(), siteOf(t, serve(t, pageHandler(head)), names...), settings, out, &result)

	if got := sketch(result); got != "visual-change 375,768,1280" {
		t.Fatalf("got %q: %+v", got, result.Findings)
	}
	wantText(t, strings.Join(result.Notes, "\n"), "not compared: /new")
	first := result.Findings[0]
	wantText(t, first.Message, "/low (40000 pixels)", "between 2000px and 2200px")
	for i, want := range []color.RGBA{{B: 255, A: 255}, {G: 128, A: 255}, changedInk} {
		if got := readPicture(t, out, first.Evidence[i]).RGBAAt(370, 2100); got != want {
			t.Errorf("%s shows %v, want %v", first.Evidence[i], got, want)
		}
	}
}

func TestNotComparedFollowsTheRulesLevel(t *testing.T) {
	warned, blocked := gate.Result{Status: gate.StatusPass}, gate.Result{Status: gate.StatusPass}
	NotCompared(contract.Settings{}, "it did not build", &warned)
	NotCompared(contract.Settings{Rules: map[string]gate.Level{"visual-change": gate.Block}}, "it did not build", &blocked)
	if warned.Status != gate.StatusPass || len(warned.Findings) != 1 || warned.Findings[0].Blocking || blocked.Status != gate.StatusNotJudged {
		t.Errorf("got %+v and %+v", warned, blocked)
	}
}

func TestEveryUnmaskedChangeIsCounted(t *testing.T) {
	const side = 40
	rectangle := rapid.Custom(func(t *rapid.T) image.Rectangle {
		at := rapid.IntRange(0, side)
		return image.Rect(at.Draw(t, "x0"), at.Draw(t, "y0"), at.Draw(t, "x1"), at.Draw(t, "y1"))
	})
	area := func(r image.Rectangle) int { return r.Dx() * r.Dy() }
	rapid.Check(t, func(t *rapid.T) {
		patch, mask, taller := rectangle.Draw(t, "patch"), rectangle.Draw(t, "mask"), rapid.IntRange(0, 5).Draw(t, "taller")
		before, after := image.NewRGBA(image.Rect(0, 0, side, side)), image.NewRGBA(image.Rect(0, 0, side, side+taller))
		draw.Draw(after, patch, image.White, image.Point{}, draw.Src)
		masks := []browser.Area{{X: float64(mask.Min.X), Y: float64(mask.Min.Y), Width: float64(mask.Dx()), Height: float64(mask.Dy())}}
		want := area(patch) - area(patch.Intersect(mask)) + side*taller
		if got := comparePixels(before, after, masks); got.changed != want || got.compared != area(after.Rect)-area(mask) {
			t.Fatalf("%d of %d changed, want %d", got.changed, got.compared, want)
		}
	})
}
