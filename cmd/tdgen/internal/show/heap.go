package show

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"encoding/json"
	"io"
	"sort"
)

// A Heap holds many texts by number. They are compressed in chunks, so that
// reading a few of them from a cached Index does not pay for the rest.
type Heap struct {
	Chunks [][]byte
	Ends   []int // for each chunk, the number of the first text after it

	count      int
	open       []byte // the texts of the next chunk, each after its length
	compressor *flate.Writer
	unpacked   map[int][][]byte
}

const chunkSize = 128 << 10

func (h *Heap) add(text []byte) int {
	h.open = append(binary.AppendUvarint(h.open, uint64(len(text))), text...)
	if h.count++; len(h.open) >= chunkSize {
		h.flush()
	}
	return h.count - 1
}

func (h *Heap) addJSON(card any) int {
	text, err := json.Marshal(card)
	must(err)
	return h.add(text)
}

func (h *Heap) flush() {
	if len(h.open) == 0 {
		return
	}
	var chunk bytes.Buffer
	if h.compressor == nil {
		h.compressor, _ = flate.NewWriter(nil, flate.BestSpeed) // fails only for a bad level
	}
	h.compressor.Reset(&chunk)
	_, err := h.compressor.Write(h.open)
	must(err)
	must(h.compressor.Close())
	h.Chunks, h.Ends, h.open = append(h.Chunks, chunk.Bytes()), append(h.Ends, h.count), h.open[:0]
}

func (h *Heap) get(number int) []byte {
	chunk := sort.SearchInts(h.Ends, number+1)
	if h.unpacked == nil {
		h.unpacked = map[int][][]byte{}
	}
	if h.unpacked[chunk] == nil {
		data, err := io.ReadAll(flate.NewReader(bytes.NewReader(h.Chunks[chunk])))
		must(err)
		for len(data) > 0 {
			size, at := binary.Uvarint(data)
			h.unpacked[chunk], data = append(h.unpacked[chunk], data[at:at+int(size)]), data[at+int(size):]
		}
	}
	texts := h.unpacked[chunk]
	return texts[len(texts)-(h.Ends[chunk]-number)]
}

func getJSON[T any](h *Heap, number int) (card T) {
	must(json.Unmarshal(h.get(number), &card))
	return card
}

// must is for errors that no input can cause: a Heap is in memory, and the cache verifies what it reads.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
