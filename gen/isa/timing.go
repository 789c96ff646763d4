package isa

// A Unit is a part of the processor that executes instructions.
type Unit string

// The units of LLVM's scheduling models.
const (
	UnitSALU   Unit = "SALU"
	UnitVALU   Unit = "VALU"
	UnitTrans  Unit = "TransVALU" // transcendental functions, where the model sets them apart
	UnitMatrix Unit = "XDL"
	UnitLGKM   Unit = "LGKM" // LDS and scalar memory
	UnitVMEM   Unit = "VMEM"
	UnitBranch Unit = "Branch"
	UnitExport Unit = "Export"
)

// A Timing is what LLVM's scheduler assumes of an instruction. It is an
// estimate, and a rough one for memory.
type Timing struct {
	Unit    Unit
	Latency int // the cycles until its last result can be used
}

func (t *Target) indexTimings() map[string]Timing {
	timings := map[string]Timing{}
	for _, p := range t.tables.Processors {
		if p.Name != t.name {
			continue
		}
		for _, s := range t.tables.Schedules {
			if s.Model == p.Model {
				timings[s.Name] = Timing{s.Unit, s.Latency}
			}
		}
	}
	return timings
}

// Timing returns the instruction's unit and latency. ok is false if the tables
// have no scheduling model for it, as those of the built-in definitions do not.
func (in Inst) Timing() (t Timing, ok bool) {
	if in.form != nil {
		t, ok = in.Target().timings()[in.form.Schedule]
	}
	return t, ok
}
