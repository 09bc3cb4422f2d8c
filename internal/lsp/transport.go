package lsp

import (
	"bufio"
	"encoding/json"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

// A stream carries messages with the protocol's headers. Unlike the library's own, it outlives a malformed one.
type stream struct {
	in  *bufio.Reader
	mu  sync.Mutex
	out io.Writer
}

func newStream(in io.Reader, out io.Writer) *stream {
	return &stream{in: bufio.NewReader(in), out: out}
}

func (s *stream) Close() error { return nil }

func (s *stream) WriteObject(message any) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	out := bufio.NewWriter(s.out)
	if err := (jsonrpc2.VSCodeObjectCodec{}).WriteObject(out, message); err != nil {
		return err
	}
	return out.Flush()
}

// ReadObject reads the next message that is well formed, and answers each that is not with an error.
func (s *stream) ReadObject(message any) error {
	for {
		body, err := s.readBody()
		if err != nil {
			return err
		}
		err = json.Unmarshal(body, message)
		if err == nil {
			return nil
		}
		fault := &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: err.Error()}
		if !json.Valid(body) {
			fault.Code = jsonrpc2.CodeParseError
		}
		if err := s.WriteObject(map[string]any{"jsonrpc": "2.0", "id": nil, "error": fault}); err != nil {
			return err
		}
	}
}

// contentLength may start in the middle of a line, after the rest of a message whose length was wrong.
var contentLength = regexp.MustCompile(`(?i)content-length:\s*(\d{1,9})\s*$`)

func (s *stream) readBody() ([]byte, error) {
	for length := -1; ; {
		line, err := s.in.ReadString('\n')
		if err != nil {
			return nil, err
		}
		if match := contentLength.FindStringSubmatch(line); match != nil {
			length, _ = strconv.Atoi(match[1]) // it has at most nine digits
		} else if length >= 0 && strings.TrimSpace(line) == "" {
			return io.ReadAll(io.LimitReader(s.in, int64(length)))
		}
	}
}
