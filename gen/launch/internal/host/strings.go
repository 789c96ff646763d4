package host

import (
	"bytes"
	"slices"
)

// unwritten fills a buffer of OpenCL's records, to show the words that a kernel leaves out.
const unwritten = "\x9d\xe1\xc7\xf3"

// arguments returns a source of those in a record.
func (f sizedFormat) arguments(data []byte) source {
	sizes := f.storedSizes(data)
	return func(bool) (arg []byte) {
		if len(sizes) > 0 {
			arg, data, sizes = data[:sizes[0]], data[sizes[0]:], sizes[1:]
		}
		return arg
	}
}

// storedSizes returns the bytes that each argument really has. If a string's length is a multiple of four, LLVM 22
// counts a word for its NUL but does not store that, so what follows comes a word early. The record's unwritten
// end says how many strings are so. Which they are is found by trying, since "name" and 65 look like "nameA".
func (f sizedFormat) storedSizes(data []byte) []int {
	end := len(data)
	for bytes.HasSuffix(data[:end], []byte(unwritten)) {
		end -= len(unwritten)
	}
	if end == len(data) {
		return f.sizes
	}
	var isString []bool
	format(f.text, func(is bool) []byte {
		isString = append(isString, is)
		return nil
	})
	sizes, tried := slices.Clone(f.sizes), map[[2]int]bool{}
	var fits func(i, at int) bool
	fits = func(i, at int) bool {
		if i == len(sizes) || tried[[2]int{i, at}] {
			return i == len(sizes) && at == end
		}
		tried[[2]int{i, at}], sizes[i] = true, f.sizes[i]
		if i >= len(isString) || !isString[i] || sizes[i] < 8 {
			return fits(i+1, at+sizes[i])
		}
		body, last := data[at:][:sizes[i]-4], data[at+sizes[i]-4:][:4]
		if bytes.IndexByte(body, 0) >= 0 {
			return false
		} else if endsText(last) && fits(i+1, at+sizes[i]) {
			return true
		}
		sizes[i] -= 4
		return fits(i+1, at+sizes[i])
	}
	if fits(0, 0) {
		return sizes
	}
	return f.sizes
}

// endsText reports whether a word is a few characters, and then NULs.
func endsText(word []byte) bool {
	text := bytes.TrimRight(word, "\x00")
	return len(text) > 0 && len(text) < len(word) && !bytes.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' })
}
