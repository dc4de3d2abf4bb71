package githubtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"

	api "github.com/google/go-github/v66/github"
)

// AddComment comments on a pull request as someone.
func (s *Server) AddComment(pull int, login, body string) *api.IssueComment {
	defer s.lock()()
	return new(*s.addComment(pull, login, body))
}

// EditComment replaces a comment's body, as any writer can.
func (s *Server) EditComment(id int64, body string) {
	defer s.lock()()
	comment := s.comment(id)
	comment.Body, comment.UpdatedAt = &body, s.tick()
}

// DeleteComment removes a comment.
func (s *Server) DeleteComment(id int64) {
	defer s.lock()()
	for pull, comments := range s.comments {
		s.comments[pull] = slices.DeleteFunc(comments, func(c *api.IssueComment) bool { return c.GetID() == id })
	}
}

// CommentsBy lists someone's comments on a pull request, oldest first.
func (s *Server) CommentsBy(pull int, login string) []*api.IssueComment {
	defer s.lock()()
	return slices.DeleteFunc(snapshot(s.comments[pull]), func(c *api.IssueComment) bool { return c.User.GetLogin() != login })
}

func (s *Server) addComment(pull int, login, body string) *api.IssueComment {
	id, now := s.newID(), s.tick()
	comment := &api.IssueComment{
		ID: id, User: account(login), Body: &body, CreatedAt: now, UpdatedAt: now,
		HTMLURL: api.String(fmt.Sprintf("https://github.example/%s/pull/%d#issuecomment-%d", Repository, pull, *id)),
	}
	s.comments[pull] = append(s.comments[pull], comment)
	return comment
}

func (s *Server) comment(id int64) *api.IssueComment {
	for _, comments := range s.comments {
		for _, comment := range comments {
			if comment.GetID() == id {
				return comment
			}
		}
	}
	return nil
}

func (s *Server) listComments(r *http.Request) answer {
	if s.pulls[pathID(r)] == nil {
		return notFound
	}
	since, _ := time.Parse(time.RFC3339, r.FormValue("since")) // Without one, the zero time keeps all.
	comments := slices.Clone(s.comments[pathID(r)])
	return page(r, "", slices.DeleteFunc(comments, func(c *api.IssueComment) bool { return c.UpdatedAt.Before(since) }))
}

func (s *Server) createComment(r *http.Request) answer {
	if s.pulls[pathID(r)] == nil {
		return notFound
	}
	body, problem := commentBody(r)
	if problem != "" {
		return invalid(problem)
	}
	return created(s.addComment(pathID(r), logins[token(r)], body))
}

func (s *Server) updateComment(r *http.Request) answer {
	comment := s.comment(int64(pathID(r)))
	if comment == nil {
		return notFound
	}
	body, problem := commentBody(r)
	if problem != "" {
		return invalid(problem)
	}
	comment.Body, comment.UpdatedAt = &body, s.tick()
	return ok(comment)
}

func commentBody(r *http.Request) (body, problem string) {
	var comment api.IssueComment
	if json.NewDecoder(r.Body).Decode(&comment) != nil || comment.GetBody() == "" {
		return "", "Body cannot be blank"
	}
	if utf8.RuneCountInString(comment.GetBody()) > 65536 {
		return "", "Body is too long (maximum is 65536 characters)"
	}
	return comment.GetBody(), ""
}
