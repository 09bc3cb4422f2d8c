// Package lsp is the language server: a thin layer of protocol over emit.Draft, with a file for each group of requests.
//
// Messages are handled one at a time, in order. Only diagnostics are found in the background, from drafts that never change.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/wgslgen/wgslgen/emit"
)

// Config is what the command gives the server.
type Config struct {
	Version string
	// Locate returns the shader folder of a file, and the generator's options for that.
	// The workspace is the editor's folder that holds the file, or empty.
	Locate func(file, workspace string) (dir string, options emit.Options)
	Log    *log.Logger
}

type server struct {
	Config
	conn *jsonrpc2.Conn

	mu           sync.Mutex // held for each message, and to publish
	phase        phase
	encoding     encoding
	labelOffsets bool // the editor takes a parameter's place in a signature
	workspaces   []workspace
	documents    map[string]*document // by file
	projects     map[string]*project  // by shader folder
	homes        map[string]*project  // by the folder of a file that has been located
	discovered   bool                 // every project of the workspaces is known
}

type phase uint8

const (
	starting phase = iota
	running
	shutDown
)

// Serve serves an editor until it says exit or its input ends. It is an error if that comes before shutdown.
func Serve(in io.Reader, out io.Writer, config Config) error {
	return newServer(config).serve(in, out)
}

func newServer(config Config) *server {
	return &server{
		Config: config, encoding: utf16Units,
		documents: map[string]*document{}, projects: map[string]*project{}, homes: map[string]*project{},
	}
}

func (s *server) serve(in io.Reader, out io.Writer) error {
	handler := jsonrpc2.HandlerWithError(s.handle).SuppressErrClosed()
	<-jsonrpc2.NewConn(context.Background(), newStream(in, out), handler, jsonrpc2.SetLogger(s.Log)).DisconnectNotify()

	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.projects {
		p.stop()
	}
	if s.phase != shutDown {
		return errors.New("the editor left without shutting the server down")
	}
	return nil
}

// A method handles the parameters of a message.
type method func(s *server, params json.RawMessage) (result any, err error)

var methods = map[string]method{
	"initialize": taking((*server).initialize),
	"shutdown":   taking((*server).shutdown),

	"textDocument/didOpen":            notification((*server).didOpen),
	"textDocument/didChange":          notification((*server).didChange),
	"textDocument/didClose":           notification((*server).didClose),
	"textDocument/didSave":            notification((*server).didChangeDisk),
	"workspace/didChangeWatchedFiles": notification((*server).didChangeDisk),

	"textDocument/codeAction":          about((*request).codeActions),
	"textDocument/completion":          about((*request).completion),
	"textDocument/definition":          about((*request).definition),
	"textDocument/documentHighlight":   about((*request).highlights),
	"textDocument/documentSymbol":      about((*request).symbols),
	"textDocument/hover":               about((*request).hover),
	"textDocument/inlayHint":           about((*request).inlayHints),
	"textDocument/prepareRename":       about((*request).prepareRename),
	"textDocument/references":          about((*request).references),
	"textDocument/rename":              about((*request).rename),
	"textDocument/semanticTokens/full": about((*request).semanticTokens),
	"textDocument/signatureHelp":       about((*request).signatureHelp),
	"textDocument/formatting":          taking((*server).formatting),
	"workspace/symbol":                 taking((*server).workspaceSymbols),
}

func taking[Params, Result any](handle func(*server, *Params) (Result, error)) method {
	return func(s *server, raw json.RawMessage) (any, error) {
		var params Params
		if err := json.Unmarshal(raw, &params); err != nil {
			return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
		}
		return handle(s, &params)
	}
}

func notification(handle func(*server, *documentParams) error) method {
	return taking(func(s *server, p *documentParams) (any, error) { return nil, handle(s, p) })
}

// The protocol's own error codes.
const (
	codeNotInitialized = -32002
	codeRequestFailed  = -32803
)

func (s *server) handle(_ context.Context, conn *jsonrpc2.Conn, message *jsonrpc2.Request) (result any, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.survive(&err)
	handle, params := methods[message.Method], json.RawMessage("null")
	if s.conn == nil {
		s.conn = conn
	}
	if message.Params != nil {
		params = *message.Params
	}
	switch first := message.Method == "initialize"; {
	case message.Method == "exit":
		return nil, conn.Close()
	case handle == nil && message.Notif:
		return nil, nil
	case s.phase == starting && !first:
		return nil, &jsonrpc2.Error{Code: codeNotInitialized, Message: "the first request must be initialize"}
	case s.phase == shutDown, s.phase == running && first:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "it is too late for " + message.Method}
	case handle == nil:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "there is no method " + message.Method}
	}
	result, err = handle(s, params)
	if err != nil && !errors.As(err, new(*jsonrpc2.Error)) {
		err = &jsonrpc2.Error{Code: codeRequestFailed, Message: err.Error()}
	}
	return result, err
}

// survive, when deferred, logs a panic and turns it into an error. A bug then costs one answer, and not the server.
func (s *server) survive(err *error) {
	if cause := recover(); cause != nil {
		s.Log.Printf("panic: %v\n%s", cause, debug.Stack())
		*err = &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: fmt.Sprint("a bug in wgslgen: ", cause)}
	}
}

func (s *server) notify(method string, params any) {
	_ = s.conn.Notify(context.Background(), method, params) // it fails only once the editor has gone, which ends Serve
}

// object is a JSON object that is only written, and only once.
type object = map[string]any

func (s *server) initialize(p *initializeParams) (object, error) {
	s.phase = running
	if slices.Contains(p.Capabilities.General.PositionEncodings, string(utf8Bytes)) {
		s.encoding = utf8Bytes
	}
	s.labelOffsets = p.Capabilities.TextDocument.SignatureHelp.SignatureInformation.ParameterInformation.LabelOffsetSupport
	if len(p.WorkspaceFolders) == 0 && p.RootURI != "" {
		p.WorkspaceFolders = []workspaceFolder{{p.RootURI}}
	}
	for _, folder := range p.WorkspaceFolders {
		s.workspaces = append(s.workspaces, workspaceAt(folder.URI))
	}
	const incremental = 2
	return object{
		"serverInfo": object{"name": "wgslgen", "version": s.Version},
		"capabilities": object{
			"positionEncoding":           s.encoding,
			"textDocumentSync":           object{"openClose": true, "change": incremental, "save": true},
			"codeActionProvider":         object{"codeActionKinds": []string{quickFix}},
			"completionProvider":         object{"triggerCharacters": []string{".", ":", "@", "=", `"`, "(", "<"}},
			"signatureHelpProvider":      object{"triggerCharacters": []string{"(", ","}},
			"renameProvider":             object{"prepareProvider": true},
			"semanticTokensProvider":     object{"full": true, "legend": object{"tokenTypes": tokenTypes, "tokenModifiers": tokenModifiers}},
			"definitionProvider":         true,
			"documentFormattingProvider": true,
			"documentHighlightProvider":  true,
			"documentSymbolProvider":     true,
			"hoverProvider":              true,
			"inlayHintProvider":          true,
			"referencesProvider":         true,
			"workspaceSymbolProvider":    true,
		},
	}, nil
}

func (s *server) shutdown(*json.RawMessage) (any, error) {
	s.phase = shutDown
	return nil, nil
}
