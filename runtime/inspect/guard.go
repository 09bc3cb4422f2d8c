package inspect

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// guard keeps other sites that are open in the user's browser away from the server.
type guard struct {
	name   string // the host that Serve was given
	public bool   // it does not listen on loopback alone
}

const policy = "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"

func (g guard) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		switch {
		case !g.answersTo(r.Host):
			http.Error(w, "the inspector does not answer to that host name: use the one that Serve was given", http.StatusForbidden)
		case isForeign(r):
			http.Error(w, "the inspector answers only its own page, and programs", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// answersTo refuses other names, since any site can point one of its own at this machine.
func (g guard) answersTo(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	if ip, err := netip.ParseAddr(host); err == nil {
		return g.public || ip.IsLoopback()
	}
	return strings.EqualFold(host, "localhost") || host != "" && strings.EqualFold(host, g.name)
}

// isForeign reports whether a browser says that another origin made a request. A link to the page itself is allowed.
func isForeign(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host {
		return true
	}
	site := r.Header.Get("Sec-Fetch-Site")
	return site != "" && site != "same-origin" && site != "none" && r.URL.Path != "/"
}
