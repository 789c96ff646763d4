package subtarget

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/subtarget/featureset"
)

// ProcessorOf returns the processor of a target ID such as gfx942:xnack-.
func ProcessorOf(id string) string {
	cpu, _, _ := strings.Cut(id, ":")
	return cpu
}

// settingNames are the features that a target ID can switch, in its order. They
// change no encoding, so the definitions need not have them.
var settingNames = []string{"sramecc", "xnack"}

// Settings are the features that a target ID switches on or off. With one that it leaves out, code runs either way.
type Settings map[string]bool

// SettingsOf reads what follows the processor in a target ID.
func SettingsOf(id string) (Settings, error) {
	settings := Settings{}
	for _, setting := range strings.Split(id, ":")[1:] {
		name := strings.TrimRight(setting, "+-")
		if !slices.Contains(settingNames, name) || len(setting) != len(name)+1 {
			return nil, fmt.Errorf("target ID %q has %q, which is not xnack+, xnack-, sramecc+ or sramecc-", id, setting)
		}
		if _, repeated := settings[name]; repeated {
			return nil, fmt.Errorf("target ID %q has %s twice", id, name)
		}
		settings[name] = strings.HasSuffix(setting, "+")
	}
	return settings, nil
}

// String returns the settings as they follow a processor, such as ":sramecc+:xnack-".
func (s Settings) String() (text string) {
	for _, name := range settingNames {
		if on, given := s[name]; on {
			text += ":" + name + "+"
		} else if given {
			text += ":" + name + "-"
		}
	}
	return text
}

// generics lists the processors that run each generic processor's code.
var generics = map[string]string{
	"gfx9-generic":    "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c",
	"gfx9-4-generic":  "gfx942 gfx950",
	"gfx10-1-generic": "gfx1010 gfx1011 gfx1012 gfx1013",
	"gfx10-3-generic": "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036",
	"gfx11-generic":   "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 gfx1154",
	"gfx11-7-generic": "gfx1170 gfx1171 gfx1172",
	"gfx12-generic":   "gfx1200 gfx1201",
	"gfx12-5-generic": "gfx1250 gfx1251",
	"gfx13-generic":   "gfx1310",
}

// Covers reports whether code for a generic processor, such as gfx9-generic, runs on another.
func Covers(generic, cpu string) bool {
	return slices.Contains(strings.Fields(generics[generic]), cpu)
}

// Runs reports whether code for one target ID runs on another: the processor is
// the same or covered, and no setting is the opposite.
func Runs(code, on string) bool {
	needed, _ := SettingsOf(code) // New reports a malformed one
	offered, _ := SettingsOf(on)
	for name, want := range needed {
		if have, given := offered[name]; given && have != want {
			return false
		}
	}
	return ProcessorOf(code) == ProcessorOf(on) || Covers(ProcessorOf(code), ProcessorOf(on))
}

// settle applies the settings of a target ID and of attrs, which have already been checked and applied.
func (c *Chip) settle(implies map[string][]string, id, attrs string) (err error) {
	if c.Settings, err = SettingsOf(id); err != nil {
		return err
	}
	for _, name := range settingNames {
		on, given := c.Settings[name]
		if _, supportIsKnown := implies[name+"-support"]; given && supportIsKnown && !c.Has(name+"-support") {
			return fmt.Errorf("%s does not support %s", ProcessorOf(id), name)
		}
		// attrs decides a feature if the result does not depend on how it starts.
		fromOff, fromOn := featureset.Set{}, featureset.Set{name: true}
		if fromOff.Apply(implies, attrs) == nil && fromOn.Apply(implies, attrs) == nil && fromOff[name] == fromOn[name] {
			if given && on != fromOn[name] {
				return fmt.Errorf("the features %q contradict the target ID %s", attrs, id)
			}
			c.Settings[name] = fromOn[name]
		}
	}
	// The data-centre processors from gfx908 on ship with ECC switched on.
	if c.Has("mai-insts") || c.Has("gfx90a-insts") || c.Has("gfx1250-insts") && c.Gen == 12 {
		c.features["sramecc"] = true
	}
	maps.Copy(c.features, c.Settings)
	return nil
}

// With returns the chip with some settings added.
func (c *Chip) With(settings Settings) *Chip {
	changed := *c
	changed.features, changed.Settings = maps.Clone(c.features), maps.Clone(c.Settings)
	maps.Copy(changed.features, settings)
	maps.Copy(changed.Settings, settings)
	return &changed
}
