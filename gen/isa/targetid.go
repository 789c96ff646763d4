package isa

import (
	"fmt"

	"github.com/tdgen/tdgen/internal/subtarget"
)

// ID returns the target ID: the processor with the settings that were asked for, such as "gfx90a:xnack-".
func (t *Target) ID() string { return t.name + t.chip.Settings.String() }

// ForCode returns the target with the settings that some code needs, given the
// code's target ID. It is an error if the code does not run on the target.
func (t *Target) ForCode(id string) (*Target, error) {
	settings, err := subtarget.SettingsOf(id)
	switch {
	case err != nil:
		return nil, err
	case !subtarget.Runs(id, t.ID()):
		return nil, fmt.Errorf("the code is for %s, and not for %s", id, t.ID())
	case len(settings) == 0:
		return t, nil
	}
	changed := *t // settings change no encoding, so all else is shared
	changed.chip = t.chip.With(settings)
	return &changed, nil
}
