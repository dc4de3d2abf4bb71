package viewports

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"

	"github.com/gauntlet-gate/gauntlet/checks/internal/browser"
)

// shadeTolerance is the difference in a colour channel, out of 255, that the
// eye does not see and that rounding in the renderer can cause.
const shadeTolerance = 8

var (
	changedInk = color.RGBA{R: 209, G: 36, B: 47, A: 255}
	maskedInk  = color.RGBA{R: 190, G: 205, B: 230, A: 255}
)

// difference is how two screenshots differ.
type difference struct {
	// changed and compared count pixels. Masked ones are in neither.
	changed, compared int
	// bounds holds every changed pixel.
	bounds image.Rectangle
	// picture shows the changed pixels in red on a faint copy of the page.
	picture *image.RGBA
}

func (d difference) percent() float64 {
	return 100 * float64(d.changed) / float64(max(d.compared, 1))
}

// comparePixels counts a pixel that only one of the images has as changed.
func comparePixels(before, after *image.RGBA, masks []browser.Area) difference {
	whole, shared := before.Rect.Union(after.Rect), before.Rect.Intersect(after.Rect)
	d := difference{picture: image.NewRGBA(whole)}
	for _, mask := range masks {
		draw.Draw(d.picture, covering(mask), image.NewUniform(maskedInk), image.Point{}, draw.Src)
	}
	for y := range whole.Dy() {
		for x := range whole.Dx() {
			if d.picture.RGBAAt(x, y) == maskedInk {
				continue
			}
			d.compared++
			if now := after.RGBAAt(x, y); image.Pt(x, y).In(shared) && alike(before.RGBAAt(x, y), now) {
				d.picture.SetRGBA(x, y, faint(now))
				continue
			}
			d.changed++
			d.bounds = d.bounds.Union(image.Rect(x, y, x+1, y+1))
			d.picture.SetRGBA(x, y, changedInk)
		}
	}
	return d
}

func covering(area browser.Area) image.Rectangle {
	return image.Rect(int(math.Floor(area.X)), int(math.Floor(area.Y)),
		int(math.Ceil(area.X+area.Width)), int(math.Ceil(area.Y+area.Height)))
}

func alike(a, b color.RGBA) bool {
	near := func(p, q uint8) bool { return max(p, q)-min(p, q) <= shadeTolerance }
	return near(a.R, b.R) && near(a.G, b.G) && near(a.B, b.B)
}

func faint(c color.RGBA) color.RGBA {
	grey := uint8(192 + (int(c.R)+int(c.G)+int(c.B))/12)
	return color.RGBA{R: grey, G: grey, B: grey, A: 255}
}

func decodePNG(data []byte) (*image.RGBA, error) {
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if rgba, ok := decoded.(*image.RGBA); ok {
		return rgba, nil
	}
	rgba := image.NewRGBA(decoded.Bounds())
	draw.Draw(rgba, rgba.Rect, decoded, image.Point{}, draw.Src)
	return rgba, nil
}

func encodePNG(picture image.Image) ([]byte, error) {
	var data bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, picture)
	return data.Bytes(), err
}
