package githubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	api "github.com/google/go-github/v66/github"
)

// Grant gives an account a role: admin, maintain, write, triage or read.
func (s *Server) Grant(login, role string) {
	defer s.lock()()
	s.permissions[login] = role
}

func account(login string) *api.User {
	kind := "User"
	if strings.HasSuffix(login, "[bot]") {
		kind = "Bot"
	}
	return &api.User{Login: &login, Type: &kind}
}

func (s *Server) viewer(r *http.Request) answer {
	return ok(json.RawMessage(fmt.Sprintf(`{"data":{"viewer":{"login":%q}}}`, logins[token(r)])))
}

func (s *Server) user(r *http.Request) answer {
	if token(r) != PersonalToken {
		return refuse(http.StatusForbidden, "Resource not accessible by integration")
	}
	return ok(account(logins[PersonalToken]))
}

func (s *Server) permission(r *http.Request) answer {
	// A stranger can read a public repository.
	role := cmp.Or(s.permissions[r.PathValue("login")], "read")
	coarse := cmp.Or(map[string]string{"maintain": "write", "triage": "read"}[role], role)
	return ok(map[string]string{"permission": coarse, "role_name": role})
}
