// Command faultyapi is a small API for tasks, payments and counters, with faults
// that can be switched on. Its users are whoever holds the tokens in $ALICE and
// $BOB.
//
//	ALICE=alice-token BOB=bob-token go run main.go -addr 127.0.0.1:8080 -faults owner,retry
package main

import (
	"encoding/json"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	longestTitle  = 100
	largestAmount = 1_000_000
)

var knownFaults = []string{
	"owner",    // One user can edit another's task.
	"retry",    // A retried payment is charged twice.
	"boundary", // An amount of zero gives 500.
	"race",     // Increments that arrive together overwrite one another.
	"schema",   // A task's title may be of any type.
	"open",     // A request with no token is taken to be Alice's.
	"trace",    // Malformed JSON is answered with a stack trace.
	"crash",    // A very long title ends the process.
}

type task struct {
	ID    int    `json:"id"`
	Owner string `json:"owner"`
	Title any    `json:"title"`
}

type payment struct {
	ID     int `json:"id"`
	Amount int `json:"amount"`
}

type counter struct {
	ID    int `json:"id"`
	Value int `json:"value"`
}

type api struct {
	faults []string
	// users maps an Authorization header to a name.
	users map[string]string

	mu       sync.Mutex
	tasks    []*task
	counters []*counter
	payments map[string]payment
	charged  map[string]int
	lastID   int
}

// handler answers for a known user, with the lock held.
type handler func(user string, r *http.Request) (status int, body any)

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "where to listen")
	faults := flag.String("faults", os.Getenv("FAULTS"), "faults to switch on: "+strings.Join(knownFaults, ","))
	flag.Parse()
	a := &api{
		faults:   strings.FieldsFunc(*faults, func(r rune) bool { return r == ',' }),
		users:    map[string]string{"Bearer " + os.Getenv("ALICE"): "alice", "Bearer " + os.Getenv("BOB"): "bob"},
		payments: map[string]payment{}, charged: map[string]int{},
	}
	for _, fault := range a.faults {
		if !slices.Contains(knownFaults, fault) {
			log.Fatalf("there is no fault %q; choose from %v", fault, knownFaults)
		}
	}
	for pattern, h := range map[string]handler{
		"POST /tasks": a.createTask, "GET /tasks/{id}": a.readTask, "PATCH /tasks/{id}": a.editTask,
		"POST /payments": a.pay, "GET /account": a.readAccount,
		"POST /counters": a.createCounter, "GET /counters/{id}": a.readCounter, "POST /counters/{id}/increments": a.increment,
	} {
		http.HandleFunc(pattern, a.serve(h))
	}
	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("listening on http://%s", listener.Addr())
	log.Fatal(http.Serve(listener, nil))
}

func (a *api) has(fault string) bool { return slices.Contains(a.faults, fault) }

func (a *api) serve(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		log.Printf("%s %.80s", r.Method, r.URL)
		user := a.users[r.Header.Get("Authorization")]
		if user == "" && a.has("open") {
			user = "alice"
		}
		status, body := refuse(http.StatusUnauthorized, "send a token")
		if user != "" {
			a.mu.Lock()
			status, body = h(user, r)
			a.mu.Unlock()
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		if err := json.NewEncoder(w).Encode(body); err != nil {
			log.Print(err)
		}
	}
}

func refuse(status int, message string) (int, any) {
	return status, map[string]string{"error": message}
}

func find[T any](list []*T, r *http.Request) *T {
	id, err := strconv.Atoi(r.PathValue("id"))
	if err != nil || id < 1 || id > len(list) {
		return nil
	}
	return list[id-1]
}

// readTitle returns a task's new title, or else what is wrong with it.
func (a *api) readTitle(r *http.Request) (title any, problem string) {
	var given struct{ Title any }
	if err := json.NewDecoder(r.Body).Decode(&given); err != nil {
		if a.has("trace") {
			return nil, string(debug.Stack())
		}
		return nil, "send a JSON object"
	}
	text, isText := given.Title.(string)
	if len(text) > 1000 && a.has("crash") {
		log.Fatal("out of memory")
	}
	if valid := isText && text != "" && len([]rune(text)) <= longestTitle; !valid && (isText || !a.has("schema")) {
		return nil, "a title has 1 to 100 characters"
	}
	return given.Title, ""
}

func (a *api) createTask(user string, r *http.Request) (int, any) {
	title, problem := a.readTitle(r)
	if problem != "" {
		return refuse(http.StatusBadRequest, problem)
	}
	a.tasks = append(a.tasks, &task{ID: len(a.tasks) + 1, Owner: user, Title: title})
	return http.StatusCreated, *a.tasks[len(a.tasks)-1]
}

func (a *api) readTask(user string, r *http.Request) (int, any) {
	found := find(a.tasks, r)
	if found == nil || found.Owner != user {
		return refuse(http.StatusNotFound, "no such task")
	}
	return http.StatusOK, *found
}

func (a *api) editTask(user string, r *http.Request) (int, any) {
	found := find(a.tasks, r)
	if found == nil || found.Owner != user && !a.has("owner") {
		return refuse(http.StatusNotFound, "no such task")
	}
	title, problem := a.readTitle(r)
	if problem != "" {
		return refuse(http.StatusBadRequest, problem)
	}
	found.Title = title
	return http.StatusOK, *found
}

func (a *api) pay(user string, r *http.Request) (int, any) {
	var given struct{ Amount *int }
	if json.NewDecoder(r.Body).Decode(&given) != nil || given.Amount == nil {
		return refuse(http.StatusBadRequest, "send an amount")
	}
	if *given.Amount == 0 && a.has("boundary") {
		return refuse(http.StatusInternalServerError, "division by zero")
	}
	if *given.Amount < 1 || *given.Amount > largestAmount {
		return refuse(http.StatusBadRequest, "an amount is from 1 to 1000000")
	}
	key := r.Header.Get("Idempotency-Key")
	if earlier, retried := a.payments[user+" "+key]; retried && key != "" && !a.has("retry") {
		return http.StatusOK, earlier
	}
	a.lastID++
	a.charged[user] += *given.Amount
	a.payments[user+" "+key] = payment{ID: a.lastID, Amount: *given.Amount}
	return http.StatusCreated, a.payments[user+" "+key]
}

func (a *api) readAccount(user string, _ *http.Request) (int, any) {
	return http.StatusOK, map[string]int{"charged": a.charged[user]}
}

func (a *api) createCounter(string, *http.Request) (int, any) {
	a.counters = append(a.counters, &counter{ID: len(a.counters) + 1})
	return http.StatusCreated, *a.counters[len(a.counters)-1]
}

func (a *api) readCounter(_ string, r *http.Request) (int, any) {
	found := find(a.counters, r)
	if found == nil {
		return refuse(http.StatusNotFound, "no such counter")
	}
	return http.StatusOK, *found
}

func (a *api) increment(_ string, r *http.Request) (int, any) {
	found := find(a.counters, r)
	if found == nil {
		return refuse(http.StatusNotFound, "no such counter")
	}
	value := found.Value
	if a.has("race") {
		// A slow database, between the read and the write.
		a.mu.Unlock()
		time.Sleep(500 * time.Millisecond)
		a.mu.Lock()
	}
	found.Value = value + 1
	return http.StatusOK, *found
}
