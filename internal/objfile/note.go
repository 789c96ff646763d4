package objfile

import (
	"bytes"
	"debug/elf"
	"encoding/binary"

	"github.com/vmihailenco/msgpack/v5"
)

// The note that holds the metadata of versions 3 and up.
const (
	MetadataOwner = "AMDGPU"
	MetadataNote  = 32
)

// NoteSection returns an empty section for metadata.
func NoteSection() Section {
	return Section{Name: ".note", Type: elf.SHT_NOTE, Flags: elf.SHF_ALLOC, Align: 4}
}

// EncodeMetadata returns the note for a tree of map[string]any, []any and scalars.
func EncodeMetadata(document any) ([]byte, error) {
	var content bytes.Buffer
	encoder := msgpack.NewEncoder(&content)
	encoder.SetSortMapKeys(true)
	encoder.UseCompactInts(true)
	if err := encoder.Encode(document); err != nil {
		return nil, err
	}
	var note []byte
	for _, n := range []int{len(MetadataOwner) + 1, content.Len(), MetadataNote} {
		note = binary.LittleEndian.AppendUint32(note, uint32(n))
	}
	for _, part := range [][]byte{[]byte(MetadataOwner + "\x00"), content.Bytes()} {
		note = append(append(note, part...), make([]byte, -len(part)&3)...)
	}
	return note, nil
}
