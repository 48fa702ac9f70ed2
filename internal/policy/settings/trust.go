package settings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"math"
	"path/filepath"
	"slices"

	"github.com/tailscale/hujson"
)

// trustChunkSize is small because touching fresh memory costs a new process more than another read does.
const trustChunkSize = 32 << 10

// TrustFolder returns the folder that the client's trust dialog is about.
func (p *Policy) TrustFolder() string { return cmp.Or(p.repo.mainCheckout, p.Places.Project) }

// IsTrusted reads the trust file and reports whether the person trusts the project.
func (p *Policy) IsTrusted() bool { return isTrusted(p.Places.TrustFile(), p.TrustFolder()) }

// trustsProject reads the trust file at most once. Live loads the policy anew when that file changes.
func (p *Policy) trustsProject() bool {
	p.trustOnce.Do(func() { p.trusted = p.trusted || p.IsTrusted() })
	return p.trusted
}

// LocalFileNeedsTrust reports whether a local settings file exists whose allow rules count only in a trusted folder.
func (p *Policy) LocalFileNeedsTrust() bool {
	return slices.ContainsFunc(p.files, func(f *file) bool { return f.layer == Local && p.mayComeWithRepository(f) })
}

// isTrusted reports whether the trust file records that the person trusts the folder.
func isTrusted(trustFile, folder string) bool {
	file, size, err := openRegular(trustFile)
	if err != nil {
		return false
	}
	defer file.Close()
	return recordsTrust(io.NewSectionReader(file, 0, size), filepath.ToSlash(folder))
}

// recordsTrust searches for the folder as a key and parses only its entry, because the file can be megabytes.
func recordsTrust(file *io.SectionReader, folder string) bool {
	key := hujson.String(folder)
	// Chunks overlap by a key and the byte before it, so that none is split or seen twice.
	chunk := make([]byte, int(min(trustChunkSize, file.Size()))+len(key))
	for offset := int64(0); ; offset += trustChunkSize {
		size, err := file.ReadAt(chunk, offset)
		for at := 1; at < size; {
			found := bytes.Index(chunk[at:size], key)
			if found < 0 {
				break
			}
			escaped := chunk[at+found-1] == '\\'
			at += found + len(key)
			if !escaped && acceptsTrust(io.NewSectionReader(file, offset+int64(at), math.MaxInt32)) {
				return true
			}
		}
		if err != nil {
			return false
		}
	}
}

// acceptsTrust reads what follows a key, and reports whether it is an object with an accepted trust dialog.
func acceptsTrust(afterKey io.Reader) bool {
	// An opening in front turns the colon and the entry into JSON that the decoder can follow.
	decoder := json.NewDecoder(io.MultiReader(bytes.NewReader([]byte(`{""`)), afterKey))
	for _, want := range []json.Token{json.Delim('{'), "", json.Delim('{')} {
		if token, err := decoder.Token(); err != nil || token != want {
			return false
		}
	}
	for decoder.More() {
		name, err := decoder.Token()
		var value json.RawMessage
		if err != nil || decoder.Decode(&value) != nil {
			return false
		}
		if name == "hasTrustDialogAccepted" {
			return string(value) == "true"
		}
	}
	return false
}
