package lsp

import "github.com/wgslgen/wgslgen/internal/ide"

// These are the parts of the Language Server Protocol 3.17 that the server uses, under the protocol's names.

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type textRange struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   string    `json:"uri"`
	Range textRange `json:"range"`
}

type textEdit struct {
	Range   textRange `json:"range"`
	NewText string    `json:"newText"`
}

type workspaceEdit struct {
	Changes map[string][]textEdit `json:"changes"`
}

type markupContent struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

type workspaceFolder struct {
	URI string `json:"uri"`
}

type initializeParams struct {
	RootURI          string            `json:"rootUri"`
	WorkspaceFolders []workspaceFolder `json:"workspaceFolders"`
	Capabilities     struct {
		General struct {
			PositionEncodings []string `json:"positionEncodings"`
		} `json:"general"`
		TextDocument struct {
			SignatureHelp struct {
				SignatureInformation struct {
					ParameterInformation struct {
						LabelOffsetSupport bool `json:"labelOffsetSupport"`
					} `json:"parameterInformation"`
				} `json:"signatureInformation"`
			} `json:"signatureHelp"`
		} `json:"textDocument"`
	} `json:"capabilities"`
}

// documentParams has the parameters of every message about one document. Each uses a few.
type documentParams struct {
	TextDocument struct {
		URI     string `json:"uri"`
		Version int    `json:"version,omitempty"`
		Text    string `json:"text,omitempty"`
	} `json:"textDocument"`
	ContentChanges []contentChange `json:"contentChanges,omitempty"`
	Position       position        `json:"position,omitzero"`
	Range          textRange       `json:"range,omitzero"`
	NewName        string          `json:"newName,omitempty"`
	Context        struct {
		IncludeDeclaration bool `json:"includeDeclaration"`
	} `json:"context,omitzero"`
}

type contentChange struct {
	Range *textRange `json:"range,omitempty"` // nil for the whole text
	Text  string     `json:"text"`
}

type workspaceSymbolParams struct {
	Query string `json:"query"`
}

type showMessageParams struct {
	Type    int    `json:"type"`
	Message string `json:"message"`
}

const messageError = 1

type publishDiagnosticsParams struct {
	URI         string       `json:"uri"`
	Version     *int         `json:"version,omitempty"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type diagnostic struct {
	Range    textRange            `json:"range"`
	Severity int                  `json:"severity"`
	Source   string               `json:"source"`
	Message  string               `json:"message"`
	Related  []relatedInformation `json:"relatedInformation,omitempty"`
}

type relatedInformation struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type codeAction struct {
	Title       string        `json:"title"`
	Kind        string        `json:"kind"`
	Diagnostics []diagnostic  `json:"diagnostics"`
	IsPreferred bool          `json:"isPreferred"`
	Edit        workspaceEdit `json:"edit"`
}

type hover struct {
	Contents markupContent `json:"contents"`
	Range    textRange     `json:"range"`
}

type completionList struct {
	IsIncomplete bool             `json:"isIncomplete"`
	Items        []completionItem `json:"items"`
}

type completionItem struct {
	Label         string    `json:"label"`
	Kind          int       `json:"kind"`
	Detail        string    `json:"detail,omitempty"`
	Documentation string    `json:"documentation,omitempty"`
	SortText      string    `json:"sortText"`
	TextEdit      *textEdit `json:"textEdit,omitempty"`
}

type signatureHelp struct {
	Signatures      []signatureInformation `json:"signatures"`
	ActiveSignature int                    `json:"activeSignature"`
	ActiveParameter int                    `json:"activeParameter"`
}

type signatureInformation struct {
	Label         string                 `json:"label"`
	Documentation string                 `json:"documentation,omitempty"`
	Parameters    []parameterInformation `json:"parameters"`
}

type parameterInformation struct {
	Label any `json:"label"` // a part of the signature's label, or the two offsets of that
}

type documentHighlight struct {
	Range textRange `json:"range"`
}

type documentSymbol struct {
	Name           string           `json:"name"`
	Detail         string           `json:"detail,omitempty"`
	Kind           int              `json:"kind"`
	Range          textRange        `json:"range"`
	SelectionRange textRange        `json:"selectionRange"`
	Children       []documentSymbol `json:"children,omitempty"`
}

type symbolInformation struct {
	Name          string   `json:"name"`
	Kind          int      `json:"kind"`
	Location      location `json:"location"`
	ContainerName string   `json:"containerName,omitempty"`
}

type inlayHint struct {
	Position    position `json:"position"`
	Label       string   `json:"label"`
	Kind        int      `json:"kind,omitempty"`
	PaddingLeft bool     `json:"paddingLeft,omitempty"`
}

const hintType = 1

type semanticTokens struct {
	Data []int `json:"data"`
}

// kinds gives each kind its CompletionItemKind, its SymbolKind and its type of semantic token.
var kinds = [...]struct {
	completion, symbol int
	token              string
}{
	ide.Keyword:   {14, 20, "keyword"},
	ide.Attribute: {10, 7, "decorator"},
	ide.Module:    {9, 2, "namespace"},
	ide.Type:      {7, 5, "type"},
	ide.Struct:    {22, 23, "struct"},
	ide.Member:    {5, 8, "property"},
	ide.Function:  {3, 12, "function"},
	ide.Constant:  {21, 14, "variable"},
	ide.Variable:  {6, 13, "variable"},
	ide.Parameter: {6, 13, "parameter"},
	ide.Key:       {10, 20, "property"},
	ide.Choice:    {20, 22, "enumMember"},
	ide.Pipeline:  {3, 19, "function"},
	ide.Pass:      {3, 6, "function"},
	ide.Resource:  {6, 13, "variable"},
}
