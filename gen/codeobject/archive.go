package codeobject

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
)

const archiveMagic = "!<arch>\n"

// unpackArchive reads an ar file, with long names in the GNU or the BSD way.
func (u *unpacker) unpackArchive(name string, data []byte, depth int) error {
	const headerSize, maxName = 60, 256
	malformed := within(name, errors.New("malformed archive: a member's header is damaged, or the file is cut short"))
	var longNames []byte
	for c := (cursor{rest: data[len(archiveMagic):]}); len(c.rest) > 0; {
		header := string(c.take(headerSize))
		if !strings.HasSuffix(header, "`\n") {
			return malformed
		}
		size, err := strconv.ParseUint(strings.TrimSpace(header[48:58]), 10, 64)
		content := c.take(size)
		if err != nil || c.short {
			return malformed
		}
		c.rest = c.rest[min(int(size%2), len(c.rest)):] // members start at even offsets

		member := strings.TrimSpace(header[:16])
		if member == "//" {
			longNames = content
			continue
		}
		if offset, ok := numberAfter(member, "/"); ok && offset < len(longNames) {
			line, _, _ := bytes.Cut(longNames[offset:min(offset+maxName, len(longNames))], []byte("\n"))
			member = string(line)
		} else if length, ok := numberAfter(member, "#1/"); ok && length <= len(content) {
			member, content = string(content[:length]), content[length:]
		}
		if err := u.unpack(memberName(name, strings.TrimRight(member, "/\x00")), content, depth+1); err != nil {
			return err
		}
		if err := u.endBundle(); err != nil {
			return err
		}
	}
	return nil
}

func numberAfter(text, prefix string) (int, bool) {
	digits, ok := strings.CutPrefix(text, prefix)
	n, err := strconv.ParseUint(digits, 10, 31)
	return int(n), ok && err == nil
}
