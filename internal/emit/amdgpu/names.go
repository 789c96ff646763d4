package amdgpu

import (
	"go/token"
	"strings"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
)

var (
	builtinNaming   = gosrc.Naming{Kind: "Builtin", Prefix: "__builtin_", Separator: '_'}
	intrinsicNaming = gosrc.Naming{Kind: "Intrinsic", Prefix: "llvm.", Separator: '.'}
	opNaming        = gosrc.Naming{Kind: "Op", Separator: '_'}
	processorNaming = gosrc.Naming{Kind: "Processor", Separator: '-'}
)

// readableNames returns the best identifier for each name. An unusual name,
// whose [gosrc.Naming.Identifier] ends in a hash, gets the first of these that
// no other name could want: its words in camel case, as BuiltinNvvmRcpRnF, or
// the name as it is, as Builtin_abs beside __builtin_abs.
func readableNames(n gosrc.Naming, names []string) map[string]string {
	wanted := map[string]int{n.Kind: 1, n.Kind + "s": 1, n.Kind + "ID": 1} // by the rest of the package
	choices := map[string][]string{}
	for _, name := range names {
		lasting := n.Identifier(name)
		rest := strings.TrimPrefix(name, n.Prefix)
		if words, _ := gosrc.CamelCase(rest, n.Separator); n.Kind+words != lasting {
			choices[name] = []string{n.Kind + words, n.Kind + "_" + strings.ReplaceAll(rest, string(n.Separator), "_")}
		}
		wanted[lasting]++
		for _, id := range choices[name] {
			wanted[id]++
		}
	}
	ids := map[string]string{}
	for _, name := range names {
		ids[name] = n.Identifier(name)
		for _, id := range choices[name] {
			if wanted[id] == 1 && token.IsIdentifier(id) {
				ids[name] = id
				break
			}
		}
	}
	return ids
}
