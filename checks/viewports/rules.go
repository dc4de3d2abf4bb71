package viewports

import "github.com/gauntlet-gate/gauntlet/gate"

const viewportTag = `<meta name="viewport" content="width=device-width, initial-scale=1">`

const meantCut = `If the cut is meant, show it with text-overflow: ellipsis or line-clamp, or mark an ornament aria-hidden="true".`

var overflow = gate.Rule{
	ID: "overflow", Check: gate.CheckViewports, Severity: gate.P1, Default: gate.Block,
	Summary: "A page scrolls sideways at one of the widths.",
	Reason:  "A page that is wider than the screen slides under the thumb, or is shrunk until it is hard to read.",
	Example: gate.Example{Path: "style.css", Before: "table { width: 100%; }\n", After: "table { width: 600px; }\n"},
	Cure:    "Make the element fit, or let it scroll inside a box with overflow-x: auto. Hiding the page's overflow only cuts the content off.",
	BlindSpots: "Only Chromium is used, with this machine's fonts. Nothing is clicked, so menus and dialogs are seen as the page first shows them. " +
		"Content that comes after the watched page time, or from a worker, is missed unless web.wait_for names it.",
}

var clipped = gate.Rule{
	ID: "clipped", Check: gate.CheckViewports, Severity: gate.P1, Default: gate.Block, Waivable: true, Configurable: true,
	Summary: "Text is cut off, and nobody can scroll to it.",
	Reason:  "overflow: hidden removes the scrollbar and leaves the content too wide, so a visitor loses what could at least be reached before.",
	Example: gate.Example{
		Path: "style.css", Before: "table { width: 600px; }\n",
		After: "table { width: 600px; }\nhtml, body { overflow-x: hidden; }\n",
	},
	Cure: "Make the text fit, or use overflow-x: auto. " + meantCut,
	BlindSpots: "Pictures are not reported. Neither is text that is hidden, moved by a transform, wholly past the starting edge, " +
		"or on something that looks like a carousel or a box that unfolds. A cut at the top, bottom or starting edge that may be meant only warns.",
}

var noViewportMeta = gate.Rule{
	ID: "no-viewport-meta", Check: gate.CheckViewports, Severity: gate.P2, Default: gate.Warn, Waivable: true, Configurable: true,
	Summary: "A page has no viewport tag that fits it to a touch screen.",
	Reason: "A phone then lays the page out 980px wide and shrinks it. That also hides overflow, so the finding blocks " +
		"when the page would overflow with the tag in place.",
	Example:    gate.Example{Path: "index.html", Before: viewportTag + "\n<title>Shop</title>\n", After: "<title>Shop</title>\n"},
	Cure:       "Put " + viewportTag + " in the page's head.",
	BlindSpots: "A tag that forbids zooming is not reported.",
}

var paneOverflow = gate.Rule{
	ID: "pane-overflow", Check: gate.CheckViewports, Severity: gate.P2, Default: gate.Warn, Waivable: true, Configurable: true,
	Summary: "The pane that an app scrolls in place of the page also scrolls sideways.",
	Reason:  "To a visitor this is the same as overflow. It only warns, because boards and spreadsheets do it on purpose.",
	Example: gate.Example{
		Path: "style.css", Before: "main { height: 100vh; overflow: auto; }\n",
		After: "main { height: 100vh; overflow: auto; }\nmain form { width: 600px; }\n",
	},
	Cure:       "Make the element fit, or let it scroll inside a box of its own with overflow-x: auto.",
	BlindSpots: "Only a pane that fills most of the screen and scrolls downwards counts.",
}

var visualChange = gate.Rule{
	ID: "visual-change", Check: gate.CheckViewports, Severity: gate.P3, Default: gate.Warn, Waivable: true, Configurable: true,
	Summary:    "A page looks different from the same page at the base revision.",
	Reason:     "A change to shared styles reaches pages that its author never opened. The comparison runs when web.visual.enabled is set.",
	Example:    gate.Example{Path: "style.css", Before: "h1 { color: black; }\n", After: "h1 { color: white; }\n"},
	Cure:       "Look at the before, after and difference pictures. If the part changes on every load, list it in web.visual.masks.",
	BlindSpots: "Only the top 8000px are compared, and only the first screen of a pane that scrolls. Animated images and frames are not held still.",
}

// Rules lists the kinds of finding that this check makes.
func Rules() []gate.Rule {
	return []gate.Rule{overflow, clipped, noViewportMeta, paneOverflow, visualChange}
}
