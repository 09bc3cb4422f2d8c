package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

// patience is how long a server may send nothing.
var patience = time.Minute

// A downloadError is a fault of the network or the server.
type downloadError struct {
	url   string
	cause error
}

func (e downloadError) Error() string { return fmt.Sprintf("downloading %s: %v", e.url, e.cause) }

func releaseURL(r release) string {
	return strings.TrimSuffix(cmp.Or(os.Getenv(MirrorVariable), releasesURL), "/") + "/" + r.path()
}

func isURL(source string) bool { return strings.Contains(source, "://") }

// shown returns a path or a URL as messages give it, with no password.
func shown(source string) string {
	if u, err := url.Parse(source); err == nil && isURL(source) {
		return u.Redacted()
	}
	return source
}

// A download is the body of a response. It shows its progress as it is read.
type download struct {
	in         *Installer
	url        string
	body       io.ReadCloser
	got, total int64 // total is negative if the server does not say
	shownAt    time.Time
	stall      *time.Timer
}

// download starts to fetch a URL, through the proxy that the environment names.
func (in *Installer) download(ctx context.Context, address string) (io.ReadCloser, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	d := &download{in: in, url: shown(address), shownAt: time.Now()}
	d.stall = time.AfterFunc(patience, func() { cancel(fmt.Errorf("the server sent nothing for %v", patience)) })
	in.say("downloading %s", d.url)
	response, err := get(ctx, address)
	if err != nil {
		d.stall.Stop()
		return nil, downloadError{d.url, err}
	}
	d.body, d.total = response.Body, response.ContentLength
	return d, nil
}

func get(ctx context.Context, address string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err // without the URL, which the caller gives
	} else if err != nil {
		return nil, err
	}
	switch {
	case response.StatusCode != http.StatusOK:
		err = fmt.Errorf("the server answered %s", response.Status)
	case response.ContentLength > mostBytes:
		err = errTooLarge
	default:
		return response, nil
	}
	return nil, errors.Join(err, response.Body.Close())
}

func (d *download) Read(p []byte) (int, error) {
	n, err := d.body.Read(p)
	d.got += int64(n)
	d.stall.Reset(patience)
	if err != nil && !errors.Is(err, io.EOF) {
		return n, downloadError{d.url, fmt.Errorf("it was cut off after %s: %w", d.progress(), err)}
	}
	switch since := time.Since(d.shownAt); {
	case d.in.Terminal && (err != nil || since > 100*time.Millisecond):
		fmt.Fprintf(d.in.Log, "\rwgslgen: %s", d.progress())
		d.shownAt = time.Now()
	case err != nil || since > 5*time.Second:
		d.in.say("%s", d.progress())
		d.shownAt = time.Now()
	}
	return n, err
}

func (d *download) progress() string {
	if d.total < 0 {
		return fmt.Sprintf("%.1f MB", float64(d.got)/1e6)
	}
	return fmt.Sprintf("%.1f of %.1f MB", float64(d.got)/1e6, float64(d.total)/1e6)
}

func (d *download) Close() error {
	d.stall.Stop()
	if d.in.Terminal {
		fmt.Fprintln(d.in.Log)
	}
	return d.body.Close()
}
