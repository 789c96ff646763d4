package waveio

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/internal/sem/irtype"
)

// A Setting gives a register its first values.
type Setting struct {
	register Register
	values   []string
}

// ParseSetting reads text such as "v0=1,2,3".
func ParseSetting(text string) (Setting, error) {
	name, values, ok := strings.Cut(text, "=")
	if !ok {
		return Setting{}, errors.New("expected REG=VALUE, as in v0=1,2,3")
	}
	register, err := parseTuple(strings.TrimSpace(name))
	if err == nil && register.bits > 64 {
		err = fmt.Errorf("%s is wider than a pair; set its parts one at a time", name)
	}
	return Setting{register, strings.Split(values, ",")}, err
}

// Apply sets lanes from 0, or all of them if there is one value.
func (s Setting) Apply(w *engine.Wave) error {
	r := s.register
	if len(s.values) > r.values(w) {
		return fmt.Errorf("%d values are too many for %s, which holds %d", len(s.values), r.name, r.values(w))
	}
	lanes := len(s.values)
	if lanes == 1 {
		lanes = r.values(w)
	}
	for lane := range lanes {
		v, err := parseValue(strings.TrimSpace(s.values[lane%len(s.values)]), r.width(w), r.isNumbered())
		if err != nil && r.bits == 0 {
			return fmt.Errorf("%s has a bit for each of %d lanes: %w", r.name, w.Lanes(), err)
		}
		if err == nil {
			err = r.set(w, lane, v)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
	}
	return nil
}

// parseValue reads an integer, or else a float of the same width.
func parseValue(text string, bits int, mayBeFloat bool) (uint64, error) {
	v, err := irtype.Type{Element: "i" + strconv.Itoa(bits), ElementBits: bits}.ParseConstant(text)
	if err != nil && mayBeFloat && floatSyntax.MatchString(text) {
		return irtype.Type{Element: "f" + strconv.Itoa(bits), ElementBits: bits}.ParseConstant(text)
	}
	return v, err
}

var floatSyntax = regexp.MustCompile(`(?i)\.|^[-+]?(\d+e|inf|nan)`)
