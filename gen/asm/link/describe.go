package link

import (
	"fmt"

	"github.com/tdgen/tdgen/gen/asm/internal/draft"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/asmtext"
	"github.com/tdgen/tdgen/internal/objfile"
)

// dimensions returns how many of X, Y and Z the hardware must set up.
func dimensions(ids [3]draft.Input) int64 {
	return max(1, 2*asmtext.Bit(ids[1].Used), 3*asmtext.Bit(ids[2].Used))
}

// needs is how many registers a kernel's waves are given.
type needs struct{ userSGPRs, sgprs, vgprs, agprs, allVectors int64 }

func needsOf(k *draft.Kernel) needs {
	const argumentsPointer, leastSetUp = 2, 16
	n := needs{userSGPRs: argumentsPointer, agprs: int64(k.Registers[isa.AGPR])}
	if k.Target.Generation() == 11 && k.Target.WaveSize() == 32 { // some of these start wrongly with fewer SGPRs set up
		n.userSGPRs = leastSetUp - dimensions(k.WorkgroupIDs)
	}
	n.sgprs = max(int64(k.Registers[isa.SGPR]), n.userSGPRs+dimensions(k.WorkgroupIDs))
	n.vgprs = max(int64(k.Registers[isa.VGPR]), dimensions(k.WorkItemIDs))
	n.allVectors = objfile.TotalVGPRs(k.Target, n.agprs, n.vgprs)
	return n
}

func argumentsSize(k *draft.Kernel) int {
	if len(k.Arguments) == 0 {
		return 0
	}
	last := k.Arguments[len(k.Arguments)-1]
	return last.Offset + last.Size
}

// describe returns the kernel's descriptor.
func describe(k *draft.Kernel) ([]byte, error) {
	const keepDenormals = 3
	n := needsOf(k)
	values := map[string]int64{
		"group_segment_fixed_size": int64(k.LDSSize), "kernarg_size": int64(argumentsSize(k)),
		"user_sgpr_kernarg_segment_ptr": 1, "user_sgpr_count": n.userSGPRs,
		"system_sgpr_workgroup_id_y": asmtext.Bit(dimensions(k.WorkgroupIDs) > 1),
		"system_sgpr_workgroup_id_z": asmtext.Bit(dimensions(k.WorkgroupIDs) > 2),
		"system_vgpr_workitem_id":    dimensions(k.WorkItemIDs) - 1,
		"next_free_vgpr":             n.allVectors, "next_free_sgpr": n.sgprs, "accum_offset": asmtext.RoundUp(n.vgprs, 4),
		"private_segment_fixed_size": int64(k.ScratchSize), "enable_private_segment": asmtext.Bit(k.ScratchSize > 0),
		"reserve_flat_scratch": 0, "float_denorm_mode_32": keepDenormals,
	}
	descriptor, fault := objfile.Descriptor{Target: k.Target, ID: objfile.TargetOf(k.Target), Values: values, ForHardware: true}.Encode()
	if fault != nil {
		return nil, fmt.Errorf("the kernel has too many registers for %s: %w", k.Target.Name(), fault)
	}
	return descriptor, nil
}

func metadataOf(k *draft.Kernel) map[string]any {
	t, n := k.Target, needsOf(k)
	arguments := []any{}
	for _, a := range k.Arguments {
		entry := map[string]any{".name": a.Name, ".offset": a.Offset, ".size": a.Size, ".value_kind": "by_value"}
		if a.IsPointer {
			entry[".value_kind"], entry[".address_space"] = "global_buffer", "global"
		}
		arguments = append(arguments, entry)
	}
	xnack := objfile.TargetOf(t).XNACK
	m := map[string]any{
		".name": k.Name, ".symbol": k.Name + objfile.DescriptorSuffix, ".args": arguments,
		".kernarg_segment_size": argumentsSize(k), ".kernarg_segment_align": 8,
		".group_segment_fixed_size": k.LDSSize, ".private_segment_fixed_size": k.ScratchSize, ".uses_dynamic_stack": false,
		".sgpr_count": n.sgprs + objfile.ExtraSGPRs(t, true, false, xnack == objfile.Any || xnack == objfile.On), ".vgpr_count": n.allVectors,
		".wavefront_size": t.WaveSize(), ".max_flat_workgroup_size": largestWorkgroup(k),
	}
	if size := k.WorkgroupSize; size[0] != 0 {
		m[".reqd_workgroup_size"], m[".max_flat_workgroup_size"] = size[:], size[0]*size[1]*size[2]
	}
	if t.HasFeature("mai-insts") {
		m[".agpr_count"] = n.agprs
	}
	if t.Generation() >= 10 {
		m[".workgroup_processor_mode"] = asmtext.Bit(objfile.PairsComputeUnits(t) && !t.HasFeature("cumode"))
	}
	return m
}

// largestWorkgroup returns how many work-items' vector registers fit in four SIMDs, at least.
func largestWorkgroup(k *draft.Kernel) int {
	const most, simds = 1024, 4
	t, file := k.Target, int64(256)
	if t.Generation() >= 10 || t.HasFeature("gfx90a-insts") {
		file = 512 * 64 / int64(t.WaveSize())
	}
	waves := max(file/asmtext.RoundUp(needsOf(k).allVectors, 16), 1)
	return min(int(waves)*simds*t.WaveSize(), most)
}
