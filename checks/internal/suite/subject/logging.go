package subject

import "strings"

var (
	loggers   = set("log logger logging LOG LOGGER Logger _log _logger slog console")
	logLevels = set("trace debug info Trace Debug Debugf Info Infof LogTrace LogDebug LogInformation")
)

// withoutLogging drops the statements that only write a diagnostic line.
func (u unit) withoutLogging() unit {
	var kept []token
	for i := 0; i < len(u.tokens); i++ {
		if end := u.logsAt(i); end > i {
			i = end
		} else {
			kept = append(kept, u.tokens[i])
		}
	}
	if len(kept) < len(u.tokens) {
		u.tokens = kept
		u.hash = u.meaning()
	}
	return u
}

// logsAt returns the last token of a logging statement that starts at one, or 0.
func (u *unit) logsAt(start int) int {
	i := start
	if u.text(i+1) == "." && loggers[u.text(i+2)] {
		i += 2 // A field, as in self.logger.
	}
	if u.tokens[start].indent <= 0 || !loggers[u.text(i)] || u.text(i+1) != "." || !logLevels[u.text(i+2)] || u.text(i+3) != "(" {
		return 0
	}
	depth := 0
	for i += 3; i < len(u.tokens); i++ {
		if depth += nesting(u.text(i)); depth == 0 {
			return i
		}
	}
	return 0
}

// watchesOutput reports whether a test may read what the code logs.
func (u *Uses) watchesOutput() bool {
	speaks := func(text string) bool {
		text = strings.ToLower(text)
		for word := range strings.FieldsSeq("log console std capsys capfd output print debug verbose buf") {
			if strings.Contains(text, word) {
				return true
			}
		}
		return false
	}
	return u.output || u.any(speaks) || speaks(u.Title)
}
