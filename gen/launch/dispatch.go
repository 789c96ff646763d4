package launch

import (
	"context"
	"encoding/binary"
	"fmt"
	"sync"
	"unsafe"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
)

var le = binary.LittleEndian

// Run runs the kernel on every workgroup of a grid, and returns when all have
// ended, one has a [*Fault], or ctx is done. After an error the buffers hold
// whatever had been written.
//
// There is one Arg for each explicit argument. They are checked against the
// kernel's metadata, or without any are packed at their natural alignment.
func (k *Kernel) Run(ctx context.Context, config Config, args ...Arg) error {
	d, err := k.newDispatch(config, args)
	if err != nil {
		return err
	}
	return d.run(ctx)
}

// A dispatch is what the workgroups of one run have in common.
type dispatch struct {
	*Kernel
	shape
	config   Config
	lds      int // for each workgroup
	scratch  int // for each work-item
	warnOnce sync.Once

	// Each slot maps the shared regions in this order, and so at these addresses.
	regions   []region
	addresses engine.Buffers

	kernarg                                     []byte
	kernargAddress, packetAddress, queueAddress uint64
}

type region struct {
	name    string
	data    []byte
	address uint64
}

func (k *Kernel) newDispatch(config Config, args []Arg) (d *dispatch, err error) {
	d = &dispatch{Kernel: k, config: config}
	if d.shape, err = k.shapeOf(&config); err != nil {
		return nil, err
	}
	if d.scratch, err = k.scratchOf(&config); err != nil {
		return nil, err
	}
	for _, bytes := range []int64{int64(k.source.Descriptor.LDSSize), int64(config.LDS)} {
		if err := d.addLDS(bytes); err != nil {
			return nil, err
		}
	}
	d.share("the code object", k.image)
	d.queueAddress = d.share("the queue", d.queue())
	if err := d.setArguments(args); err != nil {
		return nil, err
	}
	d.packetAddress = d.share("the dispatch packet", d.packet())
	return d, nil
}

// findApertures asks a wave, since the engine chooses them.
func (k *Kernel) findApertures() error {
	g, err := k.program.NewWorkgroup(new(engine.Buffers), 1, 0)
	if err != nil {
		return err
	}
	for index, aperture := range map[int]*uint32{isa.SharedBase: &k.sharedAperture, isa.PrivateBase: &k.privateAperture} {
		address, err := g.Wave(0).Read(isa.Reg(isa.Special, index, 2), 0)
		if err != nil {
			return err
		}
		*aperture = uint32(address >> 32)
	}
	return nil
}

func (d *dispatch) addLDS(bytes int64) error {
	if bytes < 0 {
		return fmt.Errorf("%d bytes of LDS is a negative size", bytes)
	}
	if limit := maxLDS(d.target); bytes > int64(limit-d.lds) {
		return fmt.Errorf("%d bytes of LDS do not fit after the %d that %s has already: the limit on %s is %d", bytes, d.lds, d.source.Name, d.target.Name(), limit)
	}
	d.lds += int(bytes)
	return nil
}

// share gives data an address in every workgroup. A slice that is passed twice has one.
func (d *dispatch) share(name string, data []byte) uint64 {
	for _, r := range d.regions {
		if len(data) > 0 && len(data) == len(r.data) && unsafe.SliceData(data) == unsafe.SliceData(r.data) {
			return r.address
		}
	}
	address := d.addresses.Map(name, data)
	d.regions = append(d.regions, region{name, data, address})
	return address
}

// queue returns an amd_queue_t, of which kernels read only the apertures.
func (d *dispatch) queue() []byte {
	queue := make([]byte, 256)
	le.PutUint32(queue[0x40:], d.sharedAperture)
	le.PutUint32(queue[0x44:], d.privateAperture)
	return queue
}

// packet returns an hsa_kernel_dispatch_packet_t.
func (d *dispatch) packet() []byte {
	const kernelDispatch = 2
	packet := make([]byte, 64)
	le.PutUint16(packet, kernelDispatch)
	le.PutUint16(packet[2:], uint16(d.dimensions))
	for i := range 3 {
		le.PutUint16(packet[4+2*i:], uint16(d.block[i]))
		le.PutUint32(packet[12+4*i:], uint32(d.grid[i])*uint32(d.block[i]))
	}
	le.PutUint32(packet[24:], uint32(d.scratch))
	le.PutUint32(packet[28:], uint32(d.lds))
	le.PutUint64(packet[32:], imageAddress+d.source.Descriptor.Address)
	le.PutUint64(packet[40:], d.kernargAddress)
	return packet
}
