package launchio

import (
	"cmp"
	"errors"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/gen/launch/array"
)

// A Report is a finding, a fault or a buffer that is not as wanted, in the form that -json prints.
type Report struct {
	Kind    string `json:"kind,omitempty"` // a check, "fault" or "want"
	Message string `json:"message"`
	Count   int    `json:"count,omitempty"`
	frame
	Address     *uint64 `json:"address,omitempty"`
	Instruction string  `json:"instruction,omitempty"`
	Workgroup   []int   `json:"workgroup,omitempty"`
	Wave        *int    `json:"wave,omitempty"`
	Lane        *int    `json:"lane,omitempty"`
	Callers     []frame `json:"callers,omitempty"`
	Other       *Report `json:"other,omitempty"`
}

type frame struct {
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Column   int    `json:"column,omitempty"`
	Function string `json:"function,omitempty"`
}

// Reports returns those of a run. The file is the one that the kernel came from.
func Reports(file string, findings launch.Findings, fault *launch.Fault, mismatches []error) []*Report {
	reports := []*Report{}
	for _, f := range findings {
		r := reportAt(file, f.Message, &f.At)
		if r.Kind, r.Count = f.Kind.String(), f.Count; f.Other != nil {
			r.Other = reportAt(file, f.Note, f.Other)
		}
		reports = append(reports, r)
	}
	if f := fault; f != nil {
		r := reportAt(file, f.Err.Error(), &launch.Site{Inst: f.Inst, Location: f.Location, Callers: f.Callers, Workgroup: f.Workgroup, Wave: f.Wave, Lane: f.Lane})
		r.Kind, r.Count = "fault", 1
		reports = append(reports, r)
	}
	for _, err := range mismatches {
		r := &Report{Kind: "want", Message: err.Error()}
		if m, ok := errors.AsType[*array.Mismatch](err); ok {
			r.Count = m.Count
		}
		reports = append(reports, r)
	}
	return reports
}

func reportAt(file, message string, s *launch.Site) *Report {
	frameOf := func(f codeobject.Frame) frame { return frame{cmp.Or(f.File, file), f.Line, f.Column, f.Function} }
	ifKnown := func(n int) *int {
		if n < 0 {
			return nil
		}
		return &n
	}
	r := &Report{Message: message, frame: frameOf(s.Location.Frame), Address: &s.Location.Address, Wave: ifKnown(s.Wave), Lane: ifKnown(s.Lane)}
	if s.Inst.Len() != 0 {
		r.Instruction = s.Inst.String()
	}
	if s.Workgroup[0] >= 0 {
		r.Workgroup = s.Workgroup[:]
	}
	for _, caller := range s.Callers {
		r.Callers = append(r.Callers, frameOf(caller))
	}
	return r
}
