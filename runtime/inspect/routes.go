package inspect

import (
	"embed"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"path"

	"github.com/wgslgen/wgslgen/internal/chart"
	"github.com/wgslgen/wgslgen/internal/plan"
)

//go:embed page
var page embed.FS

// routes has a GET for each view, and a POST for all that changes something.
func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, page, "page/index.html") })
	mux.HandleFunc("GET /page/{file}", servePageFile)

	mux.Handle("GET /status.json", asJSON(s.status))
	mux.Handle("GET /frame.json", asJSON(s.describe))
	mux.Handle("GET /plan.txt", s.asChart("text/plain; charset=utf-8", chart.Text))
	mux.Handle("GET /plan.svg", s.asChart("image/svg+xml", chart.SVG))
	mux.Handle("GET /texture.png", handler(s.picture))
	mux.Handle("GET /texture.json", asJSON(s.summary))
	mux.Handle("GET /texels.json", asJSON(s.texels))
	mux.Handle("GET /buffer.json", asJSON(s.contents))
	mux.Handle("GET /prints.json", asJSON(s.prints))

	mux.Handle("POST /input", asJSON(s.takeInput))
	mux.Handle("POST /switch", asJSON(s.switchPass))
	mux.Handle("POST /edit", asJSON(s.edit))
	mux.Handle("POST /release", asJSON(s.release))
	mux.Handle("POST /diagnose", asJSON(s.diagnose))
	return mux
}

func servePageFile(w http.ResponseWriter, r *http.Request) {
	// Some Windows systems register other types for these, which a browser then refuses.
	kind := map[string]string{".js": "text/javascript", ".css": "text/css"}[path.Ext(r.URL.Path)]
	if kind == "" {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", kind+"; charset=utf-8")
	http.ServeFileFS(w, r, page, "page/"+r.PathValue("file"))
}

// handler answers a query. It writes nothing if it returns an error.
type handler func(http.ResponseWriter, *query) error

// refusal is an error whose HTTP status is not that of a bad request.
type refusal struct {
	error
	status int
}

func (r refusal) Unwrap() error { return r.error }

func statusOf(err error) int {
	if r, ok := errors.AsType[refusal](err); ok {
		return r.status
	}
	return http.StatusBadRequest
}

const maxForm = 64 << 10

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	err := r.ParseForm()
	if err == nil {
		err = h(w, &query{ctx: r.Context(), unread: r.Form})
	}
	if err != nil {
		http.Error(w, err.Error(), statusOf(err))
	}
}

func asJSON[T any](answer func(*query) (T, error)) handler {
	return func(w http.ResponseWriter, q *query) error {
		value, err := answer(q)
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "application/json")
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false) // types such as vec3<f32> stay readable
		_ = encoder.Encode(value)    // only a client that has gone makes it fail
		return nil
	}
}

func (s *Server) asChart(kind string, draw func(*plan.Plan) string) handler {
	return func(w http.ResponseWriter, q *query) error {
		if err := q.err(); err != nil {
			return err
		}
		seen, err := s.render(q.ctx, &request{})
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", kind)
		_, _ = io.WriteString(w, draw(seen.plan))
		return nil
	}
}
