package codeobject

import (
	"fmt"

	"github.com/tdgen/tdgen/internal/base/reloc"
)

// maxImageSize bounds the memory that one object asks for.
const maxImageSize = 1 << 30

// A segment is some bytes of the image. The rest is zeros.
type segment struct {
	address uint64
	data    []byte
}

// Load returns what memory holds once the object is loaded at base: its code
// and variables, with relocations applied. The image may take at most 1 GiB. It
// is an error if the object refers to a symbol that it does not define.
func (o *Object) Load(base uint64) ([]byte, error) {
	if o.size > maxImageSize {
		return nil, fmt.Errorf("the code object needs %d bytes of memory, and the limit is %d", o.size, maxImageSize)
	}
	relocations, err := o.relocations()
	if err != nil {
		return nil, err
	}
	image := make([]byte, alignUp(o.size, 8))
	for _, s := range o.segments {
		copy(image[s.address:], s.data)
	}
	return reloc.Apply(image, base, relocations)
}
