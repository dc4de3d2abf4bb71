package site

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"strings"
)

const maxHeaderBytes = 1 << 20

// transport treats loopback as the inside of a TLS-terminating proxy, which is
// where the app stands in production.
type transport struct {
	remote, loopback *http.Transport
}

func newTransport() *transport {
	return &transport{
		remote: &http.Transport{
			Proxy:                  http.ProxyFromEnvironment,
			ForceAttemptHTTP2:      true,
			MaxResponseHeaderBytes: maxHeaderBytes,
		},
		loopback: &http.Transport{
			DialContext:            dialLoopback,
			TLSClientConfig:        &tls.Config{InsecureSkipVerify: true},
			MaxResponseHeaderBytes: maxHeaderBytes,
			// A reused connection that the app has just closed would look like a crash.
			DisableKeepAlives: true,
		},
	}
}

// dialLoopback resolves *.localhost as browsers do, without asking DNS.
func dialLoopback(ctx context.Context, network, address string) (net.Conn, error) {
	if host, port, err := net.SplitHostPort(address); err == nil && strings.HasSuffix(strings.ToLower(host), ".localhost") {
		address = net.JoinHostPort("localhost", port)
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if !isLoopbackHost(request.URL.Hostname()) {
		return t.remote.RoundTrip(request)
	}
	if request.URL.Scheme == "https" || request.Header.Get("X-Forwarded-Proto") != "" {
		return t.loopback.RoundTrip(request)
	}
	// Frameworks send HSTS and secure cookies only when they believe in HTTPS.
	request = request.Clone(request.Context())
	request.Header.Set("X-Forwarded-Proto", "https")
	response, err := t.loopback.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	// Believing that, the app redirects to https on its own plain port.
	if next, err := response.Location(); err == nil && next.Scheme == "https" && next.Port() != "" && next.Host == request.URL.Host {
		next.Scheme = "http"
		response.Header.Set("Location", next.String())
	}
	return response, nil
}

func (t *transport) closeIdleConnections() {
	t.remote.CloseIdleConnections()
}
