package gltf

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"net/url"
	"path"
	"strconv"
	"strings"
)

func (l *loader) file(name string) []byte {
	info, err := fs.Stat(l.files, name)
	l.require(!errors.Is(err, fs.ErrNotExist), "%q: %w", name, fs.ErrNotExist)
	l.check(err)
	l.require(info.Mode().IsRegular(), "%q is not a file", name)
	l.spend(int(info.Size()), 1)
	data, err := fs.ReadFile(l.files, name)
	l.check(err)
	return data
}

// parse reads the document from either kind of file.
func (l *loader) parse(text []byte) {
	if bytes.HasPrefix(text, []byte("glTF")) {
		text = l.unpack(text)
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	line := func(offset int64) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	text = plainIntegers(text)
	err := json.Unmarshal(text, &l.document)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		l.fail("line %d: not a .glb, nor JSON in UTF-8: %w", line(syntax.Offset), err)
	}
	wrong, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	if version := l.Asset.Version; version != "" || !mistyped { // another version has other types
		l.require(strings.HasPrefix(version, "2."), "asset.version is %q, and only glTF 2 is supported", version)
	}
	if mistyped {
		l.fail("line %d: %s cannot be this %s", line(wrong.Offset), cmp.Or(wrong.Field, "a glTF file"), wrong.Value)
	}
	l.check(err)
	l.require(cmp.Or(l.Asset.MinVersion, "2.0") == "2.0", "asset.minVersion is %q, and only 2.0 is supported", l.Asset.MinVersion)
}

// plainIntegers respells numbers such as 3.0 and 1e2, which glTF allows for an integer and encoding/json does not.
// It keeps the lines, and leaves any syntax error for Unmarshal to report.
func plainIntegers(text []byte) (plain []byte) {
	tokens, copied := json.NewDecoder(bytes.NewReader(text)), 0
	tokens.UseNumber()
	for {
		token, err := tokens.Token()
		if err != nil {
			return append(plain, text[copied:]...)
		}
		number, _ := token.(json.Number)
		if !strings.ContainsAny(number.String(), ".eE") {
			continue
		}
		if x, err := number.Float64(); err == nil && x == math.Trunc(x) && math.Abs(x) < 1<<53 {
			end := int(tokens.InputOffset())
			plain = append(plain, text[copied:end-len(number)]...)
			plain, copied = strconv.AppendInt(plain, int64(x), 10), end
		}
	}
}

// unpack keeps a .glb's buffer and returns its JSON.
func (l *loader) unpack(glb []byte) (text []byte) {
	word := func(at int) int {
		l.require(at+4 <= len(glb), "the file is cut short at byte %d", len(glb))
		return int(binary.LittleEndian.Uint32(glb[at:]))
	}
	l.require(word(4) == 2, "it is a .glb of version %d, and only 2 is supported", word(4))
	l.require(word(8) <= len(glb), "the file is cut short: it has %d of its %d bytes", len(glb), word(8))
	for at := 12; at < word(8); at += 8 + word(at) {
		end := at + 8 + word(at)
		l.require(end <= word(8), "the chunk at byte %d runs past the end of the file", at)
		switch string(glb[at+4 : at+8]) {
		case "JSON":
			text = glb[at+8 : end]
		case "BIN\x00":
			l.binary = glb[at+8 : end]
		}
	}
	l.require(text != nil, "the .glb has no JSON chunk")
	return text
}

// resolve returns the bytes of a data URI, or of a file beside the model.
func (l *loader) resolve(uri string) []byte {
	if rest, ok := strings.CutPrefix(uri, "data:"); ok {
		_, encoded, ok := strings.Cut(rest, ";base64,")
		l.require(ok, "its data URI is not in base64")
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
		l.check(err)
		return data
	}
	l.require(uri != "", "it has no uri")
	name, err := url.PathUnescape(uri)
	l.check(err)
	first, _, _ := strings.Cut(uri, "/")
	name = path.Join(path.Dir(l.name), name)
	l.require(first != "" && !strings.Contains(first, ":") && fs.ValidPath(name), "%q is not read, since it is outside the model's folder", uri)
	return l.file(name)
}

func (l *loader) buffer(index int) []byte {
	buffer := enterItem(l, "buffers", l.Buffers, index)
	defer l.leave()
	data := l.binary
	if buffer.URI != "" || index > 0 || data == nil {
		data = l.resolve(buffer.URI)
	}
	return l.slice(data, 0, buffer.ByteLength)
}

func (l *loader) bufferView(index int) (data []byte, stride int) {
	view := enterItem(l, "bufferViews", l.BufferViews, index)
	defer l.leave()
	l.require(view.ByteStride >= 0 && view.ByteStride <= 252, "byteStride cannot be %d", view.ByteStride)
	return l.slice(l.buffers.get(view.Buffer, l.buffer), view.ByteOffset, view.ByteLength), view.ByteStride
}

func (l *loader) slice(data []byte, offset, length int) []byte {
	l.require(offset >= 0 && length >= 0 && length <= len(data)-offset, "it takes %d bytes at offset %d, but there are %d in all", length, offset, len(data))
	return data[offset : offset+length]
}
