package load

import (
	"context"
	"sync"

	"github.com/tdgen/tdgen/defs"
	"github.com/tdgen/tdgen/tdparse"
)

// Facts returns the built-in corrections, memory operations and hazards, for instset.Options.Facts.
var Facts = sync.OnceValue(func() *tdparse.Records {
	recs, err := tdparse.Load(context.Background(), "Facts.td", tdparse.Options{ReadFile: defs.FS.ReadFile})
	if err != nil {
		panic(err) // the file is embedded, and every test of the instruction set reads it
	}
	return recs
})
