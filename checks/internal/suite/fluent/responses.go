package fluent

import (
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// Chained makes checks of lower.Subject, for a link that asserts and hands its
// owner on to the next. Each link then stands alone, and none can go unseen.
func Chained(c *Call, checks ...*tree.Node) *tree.Node {
	body := []*tree.Node{tree.Bind(lower.Subject(), c.Owner)}
	for _, check := range checks {
		body = append(body, check.At(c.Span))
	}
	return tree.Block(append(body, lower.Subject())...)
}

var statuses = sync.OnceValue(func() map[string]int {
	codes := map[string]int{"ok": http.StatusOK, "unprocessable": http.StatusUnprocessableEntity}
	for code := http.StatusCreated; code <= http.StatusNetworkAuthenticationRequired; code++ {
		if key, negated := gist(strings.ReplaceAll(http.StatusText(code), " ", "")); key != "" {
			codes[statusKey(key, negated)] = code
		}
	}
	return codes
})

func statusKey(key string, negated bool) string {
	if negated {
		return "not" + key
	}
	return key
}

// Status is the code that a name such as isNotFound stands for, or nil.
func Status(name string) *tree.Node {
	if code, known := statuses()[statusKey(gist(name))]; known {
		return tree.Number(strconv.Itoa(code))
	}
	return nil
}
