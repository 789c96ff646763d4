package subtarget

import "maps"

// Modes returns a processor in each wave size and each way of naming 16-bit
// values that it has, the default first. One without a generation has none.
func Modes(implies map[string][]string, cpu string, features []string) []*Chip {
	var chips []*Chip
	for _, wave := range []string{"", "+" + Wave64} {
		chip, err := New(implies, cpu, features, wave)
		if err != nil || len(chips) > 0 && chip.WaveSize == chips[0].WaveSize {
			continue
		}
		chips = append(chips, chip)
		if other := chip.OtherHalves(); other != nil {
			chips = append(chips, other)
		}
	}
	return chips
}

// OtherHalves returns the chip with the other way of naming 16-bit values, or nil if it has only one.
func (c *Chip) OtherHalves() *Chip {
	const realTrue16 = "real-true16"
	if !c.Has("true16") {
		return nil
	}
	other := *c
	other.features = maps.Clone(c.features)
	if c.Has(realTrue16) {
		delete(other.features, realTrue16)
	} else {
		other.features[realTrue16] = true
	}
	return &other
}
