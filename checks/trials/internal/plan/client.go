package plan

import (
	"context"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"time"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
)

const (
	requestTimeout = 15 * time.Second
	maxRedirects   = 10
)

// The reasons for a reply's Err. They stand in for the client's own errors,
// which quote the URL.
var (
	ErrUnreachable = errors.New("the app could not be reached")
	ErrDropped     = errors.New("the app closed the connection without a whole answer")
	ErrTimeout     = errors.New("the app did not answer in time (15s for a request, 2m for a plan)")
	errTooLarge    = errors.New("the reply is larger than 4 MiB")
	errRedirects   = errors.New("the request was redirected more than 10 times")
)

// visitor is one user for the length of one plan.
type visitor struct {
	app    *site.Site
	header http.Header
	jar    http.CookieJar
}

func newVisitor(app *site.Site, user string) (visitor, error) {
	jar, err := cookiejar.New(nil)
	v := visitor{app: app, jar: jar}
	if user != "" && user != Nobody && err == nil {
		v.header, err = app.UserHeaders(user)
	}
	return v, err
}

func (v visitor) send(ctx context.Context, request Request, ready prepared) Reply {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	reply := Reply{Path: ready.url.EscapedPath()}
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, ready.url.String(), strings.NewReader(ready.body))
	if err != nil {
		reply.Err = errOffTarget
		return reply
	}
	outgoing.Header.Set("Accept", "*/*")
	maps.Copy(outgoing.Header, v.header.Clone())
	maps.Copy(outgoing.Header, ready.header)

	client := http.Client{Transport: v.app.Transport(), Jar: v.jar, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		switch {
		case request.KeepRedirects || !v.app.Owns(next.URL.String()):
			return http.ErrUseLastResponse
		case len(via) > maxRedirects:
			return errRedirects
		}
		reply.Redirected = true
		reply.SetsCookie = reply.SetsCookie || next.Response.Header.Get("Set-Cookie") != ""
		return nil
	}}
	response, err := client.Do(outgoing)
	if err == nil {
		defer func() { _ = response.Body.Close() }()
		reply.Status, reply.Header = response.StatusCode, response.Header
		reply.SetsCookie = reply.SetsCookie || response.Header.Get("Set-Cookie") != ""
		reply.Body, err = io.ReadAll(io.LimitReader(response.Body, MaxBodyBytes+1))
	}
	failure, _ := errors.AsType[*net.OpError](err)
	switch {
	case len(reply.Body) > MaxBodyBytes:
		reply.Body, reply.Err = nil, errTooLarge
	case err == nil:
	case errors.Is(err, errRedirects):
		reply.Err = errRedirects
	case ctx.Err() != nil:
		reply.Err = ErrTimeout
	case failure != nil && failure.Op == "dial":
		reply.Err = ErrUnreachable
	default:
		reply.Err = ErrDropped
	}
	return reply
}
