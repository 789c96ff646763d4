package host

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/engine"
)

// RecordsSize is the bytes of a buffer of records.
const RecordsSize = 4 << 20

// The buffer starts with the bytes that are in use, and its size. It claims to be
// far larger than it is, so that a kernel which fills it faults and loses nothing in silence.
const (
	recordsHeaderSize = 8
	emptyRecords      = 1 << 31 << 32
)

// Formats are those of a code object's calls of printf.
type Formats struct {
	byID   map[uint32]sizedFormat // OpenCL's
	byHash map[uint64]string      // HIP's, with -mprintf-kind=buffered
}

type sizedFormat struct {
	text  string
	sizes []int // of the arguments
}

// The compiler writes these characters as escapes. It leaves a backslash alone.
var escapes = strings.NewReplacer(`\a`, "\a", `\b`, "\b", `\f`, "\f", `\n`, "\n", `\r`, "\r", `\v`, "\v", `\72`, ":")

// ReadFormats reads the metadata's entries: "ID:COUNT:SIZE:...:FORMAT", or "0:0:HASH,FORMAT".
func ReadFormats(entries []string) (*Formats, error) {
	f := &Formats{byID: map[uint32]sizedFormat{}, byHash: map[uint64]string{}}
	for _, entry := range entries {
		if err := f.add(entry); err != nil {
			return nil, fmt.Errorf("malformed metadata: the printf format %.60q: %w", entry, err)
		}
	}
	return f, nil
}

func (f *Formats) add(entry string) error {
	if rest, isHashed := strings.CutPrefix(entry, "0:0:"); isHashed {
		digits, text, _ := strings.Cut(rest, ",")
		hash, err := strconv.ParseUint(digits, 16, 64)
		f.byHash[hash] = text
		return err
	}
	// The count includes arguments that the format does not use, and those have no size.
	fields := strings.Split(entry, ":")
	var numbers []int
	for _, field := range fields[:len(fields)-1] {
		n, err := strconv.ParseUint(field, 10, 31)
		if err != nil || len(numbers) >= 2 && len(numbers)-2 == numbers[1] {
			break
		}
		numbers = append(numbers, int(n))
	}
	if len(numbers) < 2 {
		return errors.New("it lacks an ID or a count")
	}
	f.byID[uint32(numbers[0])] = sizedFormat{escapes.Replace(strings.Join(fields[len(numbers):], ":")), numbers[2:]}
	return nil
}

// Records is a buffer in which each call of printf leaves a record.
type Records struct {
	cursor
	formats *Formats
	address uint64
}

// NewRecords sets up an empty buffer.
func NewRecords(memory engine.Memory, address uint64, formats *Formats) (*Records, error) {
	r := &Records{cursor{memory: memory}, formats, address}
	return r, r.empty(RecordsSize - recordsHeaderSize)
}

func (r *Records) empty(used int) error {
	r.err = r.memory.Store(r.address+recordsHeaderSize, bytes.Repeat([]byte(unwritten), used/len(unwritten)))
	r.store(r.address, emptyRecords)
	return r.err
}

// Drain prints the records, and empties the buffer. No wave may be running.
func (r *Records) Drain(emit func(Message)) error {
	used := min(uint32(r.load(r.address)), RecordsSize-recordsHeaderSize)
	if used == 0 {
		return r.err
	}
	data := make([]byte, used)
	if err := r.memory.Load(r.address+recordsHeaderSize, data); err != nil {
		return err
	}
	for rest := data; len(rest) > 0; {
		m, size := r.formats.read(rest)
		if size == 0 {
			return errors.New("the printf buffer has a record that matches no format in the metadata")
		}
		emit(m)
		rest = rest[size:]
	}
	return r.empty(len(data))
}

// read returns the first record's message and its size, or 0 if it is no record.
func (f *Formats) read(data []byte) (m Message, size int) {
	if len(data) < 4 {
		return m, 0
	}
	if len(f.byHash) > 0 {
		return f.readHashed(data)
	}
	sized, known := f.byID[le.Uint32(data)]
	size = 4
	for _, n := range sized.sizes {
		if n > len(data)-size {
			return m, 0
		}
		size += n
	}
	if !known {
		return m, 0
	}
	return Message{Text: format(sized.text, sized.arguments(data[4:size]))}, size
}

func (f *Formats) readHashed(data []byte) (m Message, size int) {
	const toStderr, isHashed, sizeShift = 1, 2, 2
	control := le.Uint32(data)
	if size = int(control >> sizeShift); size < 12 || size > len(data) {
		return m, 0
	}
	if m.IsError = control&toStderr != 0; control&isHashed == 0 {
		m.Text = formatWords(data[4:size])
	} else if text, known := f.byHash[le.Uint64(data[4:])]; known {
		m.Text = format(text, wordSource(data[12:size]))
	} else {
		return m, 0
	}
	return m, size
}
