// Package phrase holds the wording that the checks' messages share.
package phrase

import "fmt"

// Count gives a number with its noun, which must form its plural with "s".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
