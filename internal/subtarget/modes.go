package subtarget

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
		flip := ",+real-true16"
		if chip.Has("real-true16") {
			flip = ",-real-true16"
		}
		if flipped, err := New(implies, cpu, features, wave+flip); err == nil && chip.Has("true16") {
			chips = append(chips, flipped)
		}
	}
	return chips
}
