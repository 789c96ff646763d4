package codeobject

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
	"go.yaml.in/yaml/v3"
)

// Metadata is what the compiler tells the run time about a kernel. A number
// that it does not give is 0.
type Metadata struct {
	Args             []Arg // hidden ones included
	KernargSize      int
	LDSSize          int
	ScratchSize      int
	WaveSize         int
	SGPRs, VGPRs     int
	MaxWorkgroupSize int    // in work-items
	WorkgroupSize    [3]int // the only one that the kernel accepts
	MaxWorkgroups    [3]int // in each dimension of the grid
	ClusterSize      [3]int // in workgroups
	Uniform          bool   // the kernel assumes that no workgroup is partial
	Kind             KernelKind

	// Printf has the code object's formats for a buffered printf, each as "ID:COUNT:SIZE:...:FORMAT".
	Printf []string
}

// A KernelKind says who launches a kernel. It is "" for those that a program launches.
type KernelKind string

// The kernels that the run time launches, on one work-item.
const (
	Constructor KernelKind = "init" // after it has loaded the code object
	Destructor  KernelKind = "fini" // before it unloads it
)

// An Arg is one of a kernel's arguments.
type Arg struct {
	Name         string  `yaml:".name"`
	TypeName     string  `yaml:".type_name"`
	Kind         ArgKind `yaml:".value_kind"`
	Offset       int     `yaml:".offset"`
	Size         int     `yaml:".size"`
	PointeeAlign int     `yaml:".pointee_align"` // of what an LDSPointer points to
	ReadOnly     bool    `yaml:"-"`              // the metadata promises that the kernel does not write to this buffer
}

// An ArgKind is a value kind as versions 3 and up spell it, such as "hidden_block_count_x".
type ArgKind string

// The common kinds of explicit argument.
const (
	ByValue      ArgKind = "by_value"
	GlobalBuffer ArgKind = "global_buffer"
	LDSPointer   ArgKind = "dynamic_shared_pointer"
)

// Hidden reports whether the run time supplies the argument, and not the caller.
func (a Arg) Hidden() bool { return strings.HasPrefix(string(a.Kind), "hidden_") }

// isReadOnly does not ask whether a pointer is to const, since a cast may remove that.
func isReadOnly(addressSpace string, access ...string) bool {
	return addressSpace == "constant" || slices.Contains(access, "read_only")
}

// An argEntry is an argument as a document has it.
type argEntry struct {
	Arg          `yaml:",inline"`
	AddressSpace string `yaml:".address_space"`
	Access       string `yaml:".access"`
	ActualAccess string `yaml:".actual_access"`
}

const (
	noteYAML    = 10 // of the owner "AMD"
	noteMsgpack = 32 // of the owner "AMDGPU"
)

func readMetadata(f *elfFile) (map[string]*Metadata, error) {
	all := map[string]*Metadata{}
	for _, form := range []struct {
		owner string
		kind  uint32
		read  func([]byte, map[string]*Metadata) error
	}{{"AMD", noteYAML, readVersion2}, {"AMDGPU", noteMsgpack, readMsgpack}} {
		notes, err := f.notes(form.owner, form.kind)
		if err != nil {
			return nil, err
		}
		for _, note := range notes { // a linker keeps the note of each input
			if err := form.read(note, all); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

// A document is the metadata of versions 3 and up: MessagePack in an object, and YAML in assembly.
type document struct {
	Kernels []struct {
		Name             string     `yaml:".name"`
		Symbol           string     `yaml:".symbol"`
		Args             []argEntry `yaml:".args"`
		KernargSize      int        `yaml:".kernarg_segment_size"`
		LDSSize          int        `yaml:".group_segment_fixed_size"`
		ScratchSize      int        `yaml:".private_segment_fixed_size"`
		WaveSize         int        `yaml:".wavefront_size"`
		SGPRs            int        `yaml:".sgpr_count"`
		VGPRs            int        `yaml:".vgpr_count"`
		MaxWorkgroupSize int        `yaml:".max_flat_workgroup_size"`
		WorkgroupSize    []int      `yaml:".reqd_workgroup_size"`
		MaxX             int        `yaml:".max_num_workgroups_x"`
		MaxY             int        `yaml:".max_num_workgroups_y"`
		MaxZ             int        `yaml:".max_num_workgroups_z"`
		ClusterSize      []int      `yaml:".cluster_dims"`
		Uniform          int        `yaml:".uniform_work_group_size"`
		Kind             KernelKind `yaml:".kind"`
	} `yaml:"amdhsa.kernels"`
	Printf []string `yaml:"amdhsa.printf"`
}

func (d *document) addTo(all map[string]*Metadata) error {
	for _, k := range d.Kernels {
		m := &Metadata{
			KernargSize: k.KernargSize, LDSSize: k.LDSSize, ScratchSize: k.ScratchSize,
			WaveSize: k.WaveSize, SGPRs: k.SGPRs, VGPRs: k.VGPRs, MaxWorkgroupSize: k.MaxWorkgroupSize,
			MaxWorkgroups: [3]int{k.MaxX, k.MaxY, k.MaxZ}, Uniform: k.Uniform != 0, Printf: d.Printf,
		}
		for _, a := range k.Args {
			a.ReadOnly = isReadOnly(a.AddressSpace, a.Access, a.ActualAccess)
			m.Args = append(m.Args, a.Arg)
		}
		if k.Kind != "normal" {
			m.Kind = k.Kind
		}
		copy(m.ClusterSize[:], k.ClusterSize)
		copy(m.WorkgroupSize[:], k.WorkgroupSize)
		name, ok := strings.CutSuffix(k.Symbol, ".kd")
		if !ok {
			name = k.Name
		}
		if err := m.check(); err != nil {
			return fmt.Errorf("%q: %w", name, err)
		}
		all[name] = m
	}
	return nil
}

// maxKernargSize is far more than any run time allows.
const maxKernargSize = 1 << 24

func (m *Metadata) check() error {
	inRange := func(n int) bool { return n >= 0 && n <= maxKernargSize }
	if !inRange(m.KernargSize) {
		return fmt.Errorf("its arguments take %d bytes, and the limit is %d", m.KernargSize, maxKernargSize)
	}
	for i, a := range m.Args {
		if !inRange(a.Offset) || !inRange(a.Size) || !inRange(a.PointeeAlign) {
			return fmt.Errorf("argument %d has an impossible offset, size or alignment", i+1)
		}
	}
	return nil
}

func readMsgpack(note []byte, all map[string]*Metadata) error {
	if err := checkShape(msgpack.NewDecoder(bytes.NewReader(note)), 0); err != nil {
		return err
	}
	var d document
	decoder := msgpack.NewDecoder(bytes.NewReader(note))
	decoder.SetCustomStructTag("yaml")
	if err := decoder.Decode(&d); err != nil {
		return err
	}
	return d.addTo(all)
}

// checkShape skips a value. It is here because the decoder believes the length of
// a list, and recurses for as long as lists nest.
func checkShape(d *msgpack.Decoder, depth int) error {
	const maxDepth = 32
	code, err := d.PeekCode()
	var parts int
	switch {
	case err != nil:
	case depth > maxDepth:
		err = errors.New("it is nested too deeply")
	case msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32:
		parts, err = d.DecodeArrayLen()
	case msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32:
		parts, err = d.DecodeMapLen()
		parts *= 2
	default:
		err = d.Skip()
	}
	for ; parts > 0 && err == nil; parts-- {
		err = checkShape(d, depth+1)
	}
	return err
}

// A version2Document has other names, and gives alignments in place of offsets.
type version2Document struct {
	Kernels []struct {
		Name  string `yaml:"Name"`
		Attrs struct {
			WorkgroupSize []int `yaml:"ReqdWorkGroupSize"`
		} `yaml:"Attrs"`
		Args []struct {
			Name         string `yaml:"Name"`
			TypeName     string `yaml:"TypeName"`
			Kind         string `yaml:"ValueKind"`
			Size         uint32 `yaml:"Size"`
			Align        uint32 `yaml:"Align"`
			PointeeAlign int    `yaml:"PointeeAlign"`
			AddressSpace string `yaml:"AddrSpaceQual"`
			ActualAccess string `yaml:"ActualAccQual"`
		} `yaml:"Args"`
		Code struct {
			KernargSize      int `yaml:"KernargSegmentSize"`
			LDSSize          int `yaml:"GroupSegmentFixedSize"`
			ScratchSize      int `yaml:"PrivateSegmentFixedSize"`
			WaveSize         int `yaml:"WavefrontSize"`
			SGPRs            int `yaml:"NumSGPRs"`
			VGPRs            int `yaml:"NumVGPRs"`
			MaxWorkgroupSize int `yaml:"MaxFlatWorkGroupSize"`
		} `yaml:"CodeProps"`
	} `yaml:"Kernels"`
	Printf []string `yaml:"Printf"`
}

var wordStart = regexp.MustCompile(`\B[A-Z]`)

// snakeCase spells a word as later versions do: ByValue is by_value.
func snakeCase(word string) string { return strings.ToLower(wordStart.ReplaceAllString(word, "_$0")) }

func readVersion2(note []byte, all map[string]*Metadata) error {
	var d version2Document
	if err := yaml.Unmarshal(bytes.TrimRight(note, "\x00"), &d); err != nil {
		return err
	}
	for _, k := range d.Kernels {
		m := &Metadata{
			KernargSize: k.Code.KernargSize, LDSSize: k.Code.LDSSize, ScratchSize: k.Code.ScratchSize,
			WaveSize: k.Code.WaveSize, SGPRs: k.Code.SGPRs, VGPRs: k.Code.VGPRs, MaxWorkgroupSize: k.Code.MaxWorkgroupSize,
			Printf: d.Printf,
		}
		copy(m.WorkgroupSize[:], k.Attrs.WorkgroupSize)
		var offset uint64
		for _, a := range k.Args {
			offset = alignUp(offset, uint64(a.Align))
			m.Args = append(m.Args, Arg{
				Name: a.Name, TypeName: a.TypeName, Kind: ArgKind(snakeCase(a.Kind)), Offset: int(offset), Size: int(a.Size), PointeeAlign: a.PointeeAlign,
				ReadOnly: isReadOnly(snakeCase(a.AddressSpace), snakeCase(a.ActualAccess)),
			})
			offset += uint64(a.Size)
		}
		if err := m.check(); err != nil {
			return fmt.Errorf("%q: %w", k.Name, err)
		}
		all[k.Name] = m
	}
	return nil
}
