package githubtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

type handler func(*http.Request) answer

type answer struct {
	status int
	body   any
	// link points to the next page.
	link string
}

var notFound = refuse(http.StatusNotFound, "Not Found")

func ok(body any) answer { return answer{status: http.StatusOK, body: body} }

func created(body any) answer { return answer{status: http.StatusCreated, body: body} }

func refuse(status int, message string) answer {
	return answer{status: status, body: map[string]string{"message": message}}
}

func invalid(message string) answer { return refuse(http.StatusUnprocessableEntity, message) }

func (a answer) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	if a.link != "" {
		w.Header().Set("Link", a.link)
	}
	w.WriteHeader(a.status)
	_ = json.NewEncoder(w).Encode(a.body) // The client may have gone.
}

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if logins[token(r)] == "" {
		refuse(http.StatusUnauthorized, "Bad credentials").write(w)
		return
	}
	h(r).write(w)
}

func writing(next handler) handler {
	return func(r *http.Request) answer {
		if token(r) == ReadOnlyToken {
			return refuse(http.StatusForbidden, "Resource not accessible by integration")
		}
		return next(r)
	}
}

func token(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

// pathID is 0, which names nothing, for an id that is no number.
func pathID(r *http.Request) int {
	id, _ := strconv.Atoi(r.PathValue("id"))
	return id
}

// page answers with the page that was asked for: 30 items by default and 100 at
// most. Some listings wrap the items in an object, under a key.
func page[T any](r *http.Request, key string, items []T) answer {
	query := r.URL.Query()
	size, err := strconv.Atoi(query.Get("per_page"))
	if err != nil {
		size = 30
	}
	size = min(size, 100)
	number, _ := strconv.Atoi(query.Get("page"))
	number = max(number, 1)

	shown := append([]T{}, items[min((number-1)*size, len(items)):min(number*size, len(items))]...)
	result := ok(shown)
	if key != "" {
		result.body = map[string][]T{key: shown}
	}
	if number*size < len(items) {
		query.Set("page", strconv.Itoa(number+1))
		result.link = fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.Path, query.Encode())
	}
	return result
}

// snapshot copies stored values, so that a test can read them during a request.
func snapshot[T any](stored []*T) []*T {
	copies := make([]*T, len(stored))
	for i, value := range stored {
		copies[i] = new(*value)
	}
	return copies
}
