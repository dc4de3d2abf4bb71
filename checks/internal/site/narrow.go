package site

// Narrowed is the same app with only the pages at some positions, which may be
// none. Stop the app itself, and not this view of it.
func (s *Site) Narrowed(keep func(position int) bool) *Site {
	view := *s
	view.pages = nil
	for position, page := range s.pages {
		if keep(position) {
			view.pages = append(view.pages, page)
		}
	}
	return &view
}
