package syntax

import "iter"

const errorKind = "ERROR"

// Piece is a node of a tree that Read has copied. Its methods accept a nil Piece.
type Piece struct {
	// Kind is the grammar's name for it; that of a token is the token itself.
	Kind string
	// Role is the field that it fills in its parent, or "".
	Role string
	Text string
	// Kids are its named children.
	Kids []*Piece
	// Line counts from 1, and Start in bytes.
	Line, Start int32

	first, next    *Piece
	named, missing bool
}

// End is the offset of the byte after the piece.
func (p *Piece) End() int32 { return p.Start + int32(len(p.Text)) }

// Is reports whether a piece is present and of one of the kinds.
func (p *Piece) Is(kinds ...string) bool {
	for _, kind := range kinds {
		if p != nil && p.Kind == kind {
			return true
		}
	}
	return false
}

// Source returns the piece's text, or "" for nil.
func (p *Piece) Source() string {
	if p == nil {
		return ""
	}
	return p.Text
}

// Named returns the piece's named children, or none for nil.
func (p *Piece) Named() []*Piece {
	if p == nil {
		return nil
	}
	return p.Kids
}

// Kid returns a named child, or nil. A negative index counts from the end.
func (p *Piece) Kid(i int) *Piece {
	kids := p.Named()
	if i < 0 {
		i += len(kids)
	}
	if i < 0 || i >= len(kids) {
		return nil
	}
	return kids[i]
}

// All yields every child, tokens included.
func (p *Piece) All() iter.Seq[*Piece] {
	return func(yield func(*Piece) bool) {
		if p == nil {
			return
		}
		for kid := p.first; kid != nil && yield(kid); {
			kid = kid.next
		}
	}
}

// Field returns the first child that fills a field, or nil.
func (p *Piece) Field(role string) *Piece {
	for kid := range p.All() {
		if kid.Role == role {
			return kid
		}
	}
	return nil
}

// Child returns the first child or token of one of the kinds, or nil.
func (p *Piece) Child(kinds ...string) *Piece {
	for kid := range p.All() {
		if kid.Is(kinds...) {
			return kid
		}
	}
	return nil
}

// Walk visits a piece and, where visit returns true, its named children.
func (p *Piece) Walk(visit func(*Piece) bool) {
	if p == nil || !visit(p) {
		return
	}
	for _, kid := range p.Kids {
		kid.Walk(visit)
	}
}

// Fault returns the first syntax error that is not harmless, or nil. Grammars
// lag behind their languages, so a reader passes over those that cannot hide a test.
func (p *Piece) Fault(harmless func(fault *Piece) bool) *Piece {
	if p == nil {
		return nil
	}
	if (p.missing || p.Kind == errorKind) && !harmless(p) {
		return p
	}
	for kid := p.first; kid != nil; kid = kid.next {
		if fault := kid.Fault(harmless); fault != nil {
			return fault
		}
	}
	return nil
}
