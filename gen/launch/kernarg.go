package launch

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/launch/internal/host"
	"github.com/tdgen/tdgen/internal/base/element"
)

// setArguments maps the buffers, places the pointers to LDS, and fills the kernarg segment.
func (d *Dispatch) setArguments(args []Arg) error {
	explicit, hidden, err := d.kernel.parameters(args)
	if err != nil {
		return err
	}
	size, err := d.kernel.kernargSize(slices.Concat(explicit, hidden))
	if err != nil {
		return err
	}
	d.kernarg = make([]byte, size)
	d.kernargAddress = d.add(region{name: "the arguments", data: d.kernarg, isReadOnly: true})
	for i, p := range explicit {
		if err := d.place(args[i], d.kernarg[p.Offset:][:p.Size], fmt.Sprint(i+1), p); err != nil {
			return err
		}
	}
	for _, p := range hidden {
		put(d.kernarg[p.Offset:][:p.Size], d.hiddenValue(p.Kind))
	}
	return nil
}

func (k *Kernel) kernargSize(parameters []codeobject.Arg) (int, error) {
	d := &k.source.Descriptor
	size, align := 4*int64(d.PreloadOffset+d.Preloaded), 4 // no more, so that reading an argument that is missing is caught
	if k.listsArguments() {
		// Compilers count on the ABI, which aligns the segment to 16.
		size, align = max(size, int64(d.KernargSize), int64(k.source.Metadata.KernargSize)), 16
	}
	for _, p := range parameters {
		size = max(size, int64(p.Offset+p.Size))
	}
	if size > maxKernargSize {
		return 0, fmt.Errorf("the arguments of %s take %d bytes, and the limit is %d", k.name, size, maxKernargSize)
	}
	return roundUp(int(size), align), nil
}

func put(into []byte, n uint64) { copy(into, le.AppendUint64(nil, n)) }

// place writes an argument, or a part of one, and maps what it points to.
func (d *Dispatch) place(a Arg, into []byte, number string, p codeobject.Arg) error {
	switch {
	case a.element.Size() == 0:
		return fmt.Errorf("%s has the unknown type %q", title(number), a.element)
	case a.kind == codeobject.LDSPointer:
		d.lds = roundUp(d.lds, max(cmp.Or(p.PointeeAlign, 16), 4))
		put(into, uint64(d.lds))
		return d.addLDS(int64(a.lds))
	case a.address != nil:
		put(into, *a.address)
		return nil
	}
	offsets, size, _ := layOut(a.fields)
	if a.kind == codeobject.GlobalBuffer {
		if a.fields != nil {
			a.data = make([]byte, size)
		}
		address := d.share(region{name: title(number, p.Name, a.name), data: a.data, element: a.element, isReadOnly: p.ReadOnly})
		if address == 0 {
			return fmt.Errorf("%s is one buffer too many", title(number))
		}
		put(into, address)
		into = a.data
	} else {
		copy(into, a.data)
	}
	for i, f := range a.fields {
		var inner codeobject.Arg
		if a.kind == codeobject.ByValue && p.Kind != codeobject.ByValue {
			inner = p // the struct stands for its one pointer
		}
		if err := d.place(f, into[offsets[i]:][:f.size()], fmt.Sprint(number, ".", i+1), inner); err != nil {
			return err
		}
	}
	return nil
}

// hiddenValue is zero for the grid's offsets, and for the services that a kernel can do without.
func (d *Dispatch) hiddenValue(kind codeobject.ArgKind) uint64 {
	axis := kind[len(kind)-1] - 'x'
	switch kind {
	case "hidden_block_count_x", "hidden_block_count_y", "hidden_block_count_z":
		return uint64(d.global[axis] / d.block[axis]) // of whole workgroups
	case "hidden_group_size_x", "hidden_group_size_y", "hidden_group_size_z":
		return uint64(d.block[axis])
	case "hidden_remainder_x", "hidden_remainder_y", "hidden_remainder_z":
		return uint64(d.global[axis] % d.block[axis])
	case "hidden_grid_dims":
		return uint64(d.dimensions)
	case "hidden_dynamic_lds_size":
		return uint64(d.lds) - uint64(d.kernel.source.Descriptor.LDSSize)
	case "hidden_shared_base":
		return uint64(d.kernel.sharedAperture)
	case "hidden_private_base":
		return uint64(d.kernel.privateAperture)
	case "hidden_queue_ptr":
		return d.queueAddress
	case "hidden_hostcall_buffer":
		d.callsAddress = d.add(region{name: "the buffer for host calls", ownSize: host.CallsSize(d.waves)})
		return d.callsAddress
	case "hidden_printf_buffer":
		d.recordsAddress = d.add(region{name: "the printf buffer", ownSize: host.RecordsSize,
			lack: fmt.Sprintf("a workgroup's calls of printf may take %d bytes", host.RecordsSize)})
		return d.recordsAddress
	case "hidden_heap_v1":
		return d.add(region{name: "the heap", lack: "the kernel calls malloc, free, new or delete, and the host provides no heap"})
	case "hidden_default_queue":
		return d.add(region{name: "the device's queue", lack: "the kernel calls enqueue_kernel, and the host provides no queue"})
	}
	return 0
}

// elementAt returns the type of the buffer that an address is in, if it has one.
func (d *Dispatch) elementAt(address uint64) element.Type {
	if r := d.regionAt(address); r != nil {
		return r.element
	}
	return ""
}
