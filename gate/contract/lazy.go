package contract

import (
	"regexp"
	"sync"
)

// lazyRegexp compiles a pattern on first use. Compiling all of this package's
// at start-up would take longer than scanning a small change.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
