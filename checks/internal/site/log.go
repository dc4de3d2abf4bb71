package site

import (
	"errors"
	"os"
	"strings"
)

const withheldNote = "[gauntlet: the rest is withheld, since it may show the trials' requests]"

// WithholdLog ends the record of the app's output, before the app is sent
// requests that it might log and that no report may show. Nothing else may be
// using the site meanwhile.
func (s *Site) WithholdLog() error {
	if s.process == nil || s.frozenTail != "" {
		return nil
	}
	s.frozenTail = strings.TrimSpace(s.process.Tail()) + "\n" + withheldNote
	if s.logFile == "" {
		return nil
	}
	// The writer keeps the old file open, and so writes where no one can read.
	start, err := os.ReadFile(s.logFile)
	if err = errors.Join(err, os.Remove(s.logFile)); err != nil {
		return err
	}
	return os.WriteFile(s.logFile, append(start, withheldNote+"\n"...), 0o644)
}

func (s *Site) withLog(message string) error {
	tail := s.frozenTail
	if tail == "" {
		tail = s.process.Tail()
	}
	if tail = strings.TrimSpace(tail); tail != "" {
		message += ". Its log ends:\n" + tail
	}
	return errors.New(message)
}
