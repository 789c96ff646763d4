package codeobject

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

const (
	bundleMagic     = "__CLANG_OFFLOAD_BUNDLE__"
	compressedMagic = "CCOB"
	maxDecompressed = 1 << 30
)

var errShortBundle = errors.New("malformed offload bundle: it is shorter than its header says")

func isBundle(data []byte) bool {
	return bytes.HasPrefix(data, []byte(bundleMagic)) || bytes.HasPrefix(data, []byte(compressedMagic))
}

// unpackBundles reads bundles that follow each other with zeros between them, as
// a linker leaves them: one for each source file.
func (u *unpacker) unpackBundles(name string, data []byte, depth int) (err error) {
	for len(data) > 0 && err == nil {
		switch {
		case bytes.HasPrefix(data, []byte(bundleMagic)):
			data, err = u.unpackPlain(name, data, depth)
		case bytes.HasPrefix(data, []byte(compressedMagic)):
			data, err = u.unpackCompressed(name, data, depth)
		default:
			err = within(name, errors.New("malformed offload bundle: what follows it is not another"))
		}
		if data = bytes.TrimLeft(data, "\x00"); err == nil {
			err = u.endBundle()
		}
	}
	return err
}

// A cursor reads a header. Past the end it gives zeros, and sets short.
type cursor struct {
	rest  []byte
	short bool
}

func (c *cursor) take(n uint64) []byte {
	taken, ok := slice(c.rest, 0, n)
	c.rest, c.short = c.rest[len(taken):], c.short || !ok
	return taken
}

func (c *cursor) number(size uint64) uint64 {
	var word [8]byte
	copy(word[:], c.take(size))
	return le.Uint64(word[:])
}

// unpackPlain reads one bundle, and returns what follows it.
func (u *unpacker) unpackPlain(name string, data []byte, depth int) (rest []byte, err error) {
	c := cursor{rest: data[len(bundleMagic):]}
	var end, total uint64
	for count := c.number(8); count > 0 && !c.short; count-- {
		offset, size := c.number(8), c.number(8)
		id := string(c.take(c.number(8)))
		entry, fits := slice(data, offset, size)
		if c.short || !fits {
			return nil, within(name, errShortBundle)
		}
		// Entries that overlapped could make a small file endless.
		if end, total = max(end, offset+size), total+size; total > end {
			return nil, within(name, errors.New("malformed offload bundle: its entries overlap"))
		}
		if err := u.unpack(memberName(name, id), entry, depth+1); err != nil {
			return nil, err
		}
	}
	if c.short {
		return nil, within(name, errShortBundle)
	}
	return data[max(end, uint64(len(data)-len(c.rest))):], nil
}

// unpackCompressed reads one compressed bundle, and returns what follows it.
func (u *unpacker) unpackCompressed(name string, data []byte, depth int) (rest []byte, err error) {
	c := cursor{rest: data[len(compressedMagic):]}
	version, method := c.number(2), c.number(2)
	var total, size uint64
	switch version {
	case 1: // it does not give its length, so it ends where the next starts
		total, size = uint64(len(data)), c.number(4)
		if next := bytes.Index(c.rest, data[:8]); next >= 0 {
			total -= uint64(len(c.rest) - next)
		}
	case 2:
		total, size = c.number(4), c.number(4)
	case 3:
		total, size = c.number(8), c.number(8)
	default:
		return nil, within(name, fmt.Errorf("compressed offload bundles of version %d are not supported; 1 to 3 are", version))
	}
	c.take(8) // a hash, which names the bundle in caches
	packed := c.take(total - uint64(len(data)-len(c.rest)))
	if c.short {
		return nil, within(name, errShortBundle)
	}
	if size > u.room {
		return nil, within(name, fmt.Errorf("it would decompress to more than the limit of %d bytes", maxDecompressed))
	}
	u.room -= size
	plain, err := decompress(method, packed, size)
	if err != nil {
		return nil, within(name, fmt.Errorf("malformed compressed offload bundle: %w", err))
	}
	if !bytes.HasPrefix(plain, []byte(bundleMagic)) && !bytes.HasPrefix(plain, []byte("\x7fELF")) {
		return nil, within(name, errors.New("malformed compressed offload bundle: it does not hold a bundle"))
	}
	return c.rest, u.unpack(name, plain, depth+1)
}

// decompress takes memory as data arrives, and not on the word of the header.
func decompress(method uint64, packed []byte, size uint64) ([]byte, error) {
	var r io.Reader
	switch method {
	case 0:
		z, err := zlib.NewReader(bytes.NewReader(packed))
		if err != nil {
			return nil, err
		}
		r = z
	case 1:
		const usualWindow = 1 << 27 // what the highest level asks for, whatever the size
		z, err := zstd.NewReader(bytes.NewReader(packed), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(max(2*size, usualWindow)))
		if err != nil {
			return nil, err
		}
		defer z.Close()
		r = z
	default:
		return nil, fmt.Errorf("its method %d is neither zlib nor zstd", method)
	}
	plain, err := io.ReadAll(io.LimitReader(r, int64(size)+1))
	switch {
	case uint64(len(plain)) == size && (err == nil || method == 1): // zstd takes the padding after version 1 for a frame
		return plain, nil
	case err != nil:
		return nil, err
	}
	return nil, fmt.Errorf("it does not decompress to the %d bytes that its header says", size)
}
