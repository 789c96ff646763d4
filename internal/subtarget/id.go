package subtarget

import (
	"fmt"
	"slices"
	"strings"
)

// ProcessorOf returns the processor of a target ID such as gfx942:xnack-.
func ProcessorOf(id string) string {
	cpu, _, _ := strings.Cut(id, ":")
	return cpu
}

// applyID switches the features that follow the processor in a target ID. They
// change no encoding, so the definitions need not have them.
func (c *Chip) applyID(implies map[string][]string, id string) error {
	var seen []string
	for _, setting := range strings.Split(id, ":")[1:] {
		name := strings.TrimRight(setting, "+-")
		_, supportIsKnown := implies[name+"-support"]
		switch {
		case name != "xnack" && name != "sramecc" || len(setting) != len(name)+1:
			return fmt.Errorf("target ID %q has %q, which is not xnack+, xnack-, sramecc+ or sramecc-", id, setting)
		case slices.Contains(seen, name):
			return fmt.Errorf("target ID %q has %s twice", id, name)
		case supportIsKnown && !c.Has(name+"-support"):
			return fmt.Errorf("%s does not support %s", ProcessorOf(id), name)
		}
		seen = append(seen, name)
		c.features[name] = strings.HasSuffix(setting, "+")
	}
	return nil
}
