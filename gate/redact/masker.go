// Package redact masks known secrets in strings and streams.
package redact

import (
	"io"
	"slices"
	"strings"
	"sync"
)

const (
	mask = "***"
	// minLength is the shortest text that is masked. Masking less would
	// shred ordinary output, and the gaps would spell out the secret.
	minLength = 6
)

// Masker replaces the secrets that it was given with "***". It is safe for
// concurrent use. The zero value and nil both mask nothing.
type Masker struct {
	mu       sync.Mutex
	patterns []string
	// built is nil when patterns has changed.
	built *index
}

// Add masks each secret from now on: as it is, line by line, and in its
// base64, hex, URL and JSON forms. Text under six bytes is left alone.
func (m *Masker) Add(secrets ...string) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, secret := range secrets {
		m.patterns = append(m.patterns, forms(secret)...)
	}
	m.built = nil
}

// AddKeys is Add for random keys, of which any telling part is masked too: test
// runners shorten a long value to its two ends.
func (m *Masker) AddKeys(keys ...string) {
	if m == nil {
		return
	}
	m.Add(keys...)
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, key := range keys {
		m.patterns = append(m.patterns, pieces(key)...)
	}
	m.built = nil
}

func (m *Masker) index() *index {
	if m == nil {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.built == nil && len(m.patterns) > 0 {
		m.patterns = slices.Compact(slices.Sorted(slices.Values(m.patterns)))
		m.built = newIndex(slices.Clone(m.patterns))
	}
	return m.built
}

// Mask returns text without the secrets, nor the start of one where the text was
// cut short with an ellipsis.
func (m *Masker) Mask(text string) string {
	if m.index() == nil {
		return text
	}
	var masked strings.Builder
	whole := stream{masker: m, to: &masked}
	_ = whole.pass([]byte(text), true) // A strings.Builder never fails.
	const cut = "…"
	parts := strings.Split(masked.String(), cut)
	for i, part := range parts[:len(parts)-1] {
		if start := m.index().unfinished([]byte(part)); len(part)-start >= minLength {
			parts[i] = part[:start] + mask
		}
	}
	return strings.Join(parts, cut)
}

// Writer returns a writer that masks what passes through it, however it is
// split into writes. It holds back only text that may be the start of a
// secret; Close writes that out and leaves w open.
func (m *Masker) Writer(w io.Writer) io.WriteCloser {
	return &stream{masker: m, to: w}
}

type stream struct {
	masker *Masker
	to     io.Writer
	held   []byte
	// covered counts the first bytes of held that a written mask stands for.
	covered int
	output  []byte
}

func (s *stream) Write(p []byte) (int, error) {
	text := p
	if len(s.held) > 0 {
		s.held = append(s.held, p...)
		text = s.held
	}
	if err := s.pass(text, false); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (s *stream) Close() error {
	return s.pass(s.held, true)
}

// pass writes the part of text that is settled and holds the rest. Secrets
// that overlap share one mask.
func (s *stream) pass(text []byte, last bool) (err error) {
	known := s.masker.index()
	settled := len(text)
	if !last {
		settled = known.unfinished(text)
	}
	output, done := s.output[:0], s.covered
	for _, found := range known.find(text) {
		if found.start >= settled {
			break
		}
		if found.start >= done {
			output = append(append(output, text[done:found.start]...), mask...)
		}
		done = max(done, found.end)
	}
	rest := text[min(done, settled):settled]
	if len(output) > 0 {
		output = append(output, rest...)
		s.output, rest = output, output
	}
	if len(rest) > 0 {
		_, err = s.to.Write(rest)
	}
	s.held, s.covered = append(s.held[:0], text[settled:]...), max(done-settled, 0)
	return err
}
