package load

import (
	"context"
	"sync"

	"github.com/tdgen/tdgen/tdparse"
)

// Meanings returns the built-in meanings of selection nodes, which only some commands need.
var Meanings = sync.OnceValue(func() *tdparse.Records {
	recs, err := tdparse.Load(context.Background(), builtinPath("Meanings.td"), tdparse.Options{ReadFile: readBuiltin})
	if err != nil {
		panic(err) // the file is embedded, and every test of verify reads it
	}
	return recs
})
