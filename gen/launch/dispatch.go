package launch

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"sort"
	"unsafe"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/internal/check"
	"github.com/tdgen/tdgen/gen/launch/internal/host"
	"github.com/tdgen/tdgen/internal/base/element"
)

var le = binary.LittleEndian

// A Dispatch is one run of a kernel: its grid, and what is in memory for it.
// [Kernel.Dispatch] makes one for a caller that steps the waves itself.
type Dispatch struct {
	kernel *Kernel
	shape
	config  Config
	lds     int // for each workgroup
	scratch int // for each work-item

	regions   []region       // by address
	addresses engine.Buffers // hands them out, as each Workgroup's own Buffers will
	shared    map[sliceKey]int

	kernarg                                     []byte
	kernargAddress, packetAddress, queueAddress uint64
	callsAddress, recordsAddress                uint64 // 0 unless the kernel asks
	formats                                     *host.Formats

	checks   *check.Run // nil without any
	tracer   *tracer    // likewise
	embedded *embedding // nil unless the memory is the caller's
}

// A region is a part of global memory.
type region struct {
	name       string
	address    uint64
	data       []byte
	element    element.Type
	isReadOnly bool

	ownSize int    // if not 0, each Workgroup has so many bytes of its own there
	lack    string // what an access beyond it means, if that is no mistake of the kernel's
}

type sliceKey struct {
	data *byte
	size int
}

func (k *Kernel) newDispatch(config Config, args []Arg) (d *Dispatch, err error) {
	if config.Stdout == nil {
		config.Stdout = os.Stdout
	}
	if config.Stderr == nil {
		config.Stderr = os.Stderr
	}
	d = &Dispatch{kernel: k, config: config, shared: map[sliceKey]int{}}
	if d.shape, err = k.shapeOf(&config); err != nil {
		return nil, err
	}
	if d.scratch, err = k.scratchOf(&config); err != nil {
		return nil, err
	}
	if err := cmp.Or(d.addLDS(int64(k.source.Descriptor.LDSSize)), d.addLDS(int64(config.LDS))); err != nil {
		return nil, err
	}
	d.add(region{name: "the code object", data: k.image})
	d.queueAddress = d.add(region{name: "the queue", data: d.queue(), isReadOnly: true})
	if err := d.setArguments(args); err != nil {
		return nil, err
	}
	d.packetAddress = d.add(region{name: "the dispatch packet", data: d.packet(), isReadOnly: true})
	if d.recordsAddress != 0 {
		if d.formats, err = host.ReadFormats(k.source.Metadata.Printf); err != nil {
			return nil, err
		}
	}
	if config.Trace != nil {
		if d.tracer, err = d.newTracer(); err != nil {
			return nil, err
		}
	}
	return d, k.printLoadingOutput(&d.config)
}

func (d *Dispatch) addLDS(bytes int64) error {
	if bytes < 0 {
		return fmt.Errorf("%d bytes of LDS is a negative size", bytes)
	}
	if limit := maxLDS(d.kernel.target); bytes > int64(limit-d.lds) {
		return fmt.Errorf("%d bytes of LDS do not fit after the %d that %s has already: the limit on %s is %d", bytes, d.lds, d.kernel.name, d.kernel.target.Name(), limit)
	}
	d.lds += int(bytes)
	return nil
}

// add gives a region the same address in every workgroup.
func (d *Dispatch) add(r region) (address uint64) {
	r.address = d.addresses.Map(r.name, r.data)
	d.regions = append(d.regions, r)
	return r.address
}

// share adds a buffer. A slice that is passed twice has one address. It returns 0 if there are too many.
func (d *Dispatch) share(r region) (address uint64) {
	const maxRegions = 30000 // the engine has addresses for these, and for scratch
	key := sliceKey{unsafe.SliceData(r.data), len(r.data)}
	if i, seen := d.shared[key]; seen && key.size > 0 {
		d.regions[i].isReadOnly = d.regions[i].isReadOnly && r.isReadOnly
		return d.regions[i].address
	}
	if d.shared[key] = len(d.regions); len(d.regions) >= maxRegions {
		return 0
	}
	return d.add(r)
}

// regionAt returns the region that starts last at or before an address, or nil.
func (d *Dispatch) regionAt(address uint64) *region {
	if i := sort.Search(len(d.regions), func(i int) bool { return d.regions[i].address > address }); i > 0 {
		return &d.regions[i-1]
	}
	return nil
}

// queue returns an amd_queue_t, of which kernels read only the apertures.
func (d *Dispatch) queue() []byte {
	queue := make([]byte, 256)
	le.PutUint32(queue[0x40:], d.kernel.sharedAperture)
	le.PutUint32(queue[0x44:], d.kernel.privateAperture)
	return queue
}

// packet returns an hsa_kernel_dispatch_packet_t.
func (d *Dispatch) packet() []byte {
	const kernelDispatch = 2
	packet := make([]byte, 64)
	le.PutUint16(packet, kernelDispatch)
	le.PutUint16(packet[2:], uint16(d.dimensions))
	for i := range 3 {
		le.PutUint16(packet[4+2*i:], uint16(d.block[i]))
		le.PutUint32(packet[12+4*i:], uint32(d.global[i]))
	}
	le.PutUint32(packet[24:], uint32(d.scratch))
	le.PutUint32(packet[28:], uint32(d.lds))
	le.PutUint64(packet[32:], imageAddress+d.kernel.source.Descriptor.Address)
	le.PutUint64(packet[40:], d.kernargAddress)
	return packet
}
