package load

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tdgen/tdgen/internal/load/cache"
)

// Key is the same for two requests that, given the same files, load the same.
func (r Request) Key() string {
	// A relative name means another file in another directory, which should not push this one's entry out.
	var places []string
	for _, name := range slices.Concat(r.Files, r.Options.IncludeDirs, []string{r.Root, r.LLVM}) {
		if abs, err := filepath.Abs(name); err == nil && name != "" && kindOf(name) != missing {
			places = append(places, abs)
		}
	}
	return fmt.Sprintf("%q %q %q %t %q %q %v %q",
		r.Files, r.Root, r.LLVM, r.Instructions, r.Options.IncludeDirs, r.Options.Defines, r.Options.Limits, places)
}

// Recall sets *value to what Remember was given for the same request and name,
// and reports whether it could. That needs every file that the load read, or
// looked for in vain, to be as it was. If not, *value is of no use.
func Recall(req Request, name string, value any) bool {
	data, found := cache.Get(name + " " + req.Key())
	if !found {
		return false
	}
	var evidence []fact
	decoder := gob.NewDecoder(bytes.NewReader(data))
	if decoder.Decode(&evidence) != nil {
		return false
	}
	decoded := make(chan error)
	go func() { decoded <- decoder.Decode(value) }()
	holds := newDisk(req).confirms(evidence)
	return <-decoded == nil && holds
}

// Remember keeps, if the cache has room, a value that was worked out from what a
// request loaded. It fails only for a value that encoding/gob does not take.
func Remember(req Request, in *Input, name string, value any) error {
	var data bytes.Buffer
	encoder := gob.NewEncoder(&data)
	if err := encoder.Encode(in.evidence); err != nil {
		return err
	}
	if err := encoder.Encode(value); err != nil {
		return fmt.Errorf("cannot cache %s: %w", name, err)
	}
	cache.Put(name+" "+req.Key(), data.Bytes())
	return nil
}
