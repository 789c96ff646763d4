package codeobject

import (
	"bytes"
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/subtarget"
)

// ErrFormat means that a file is neither a code object nor anything known to hold one.
var ErrFormat = errors.New("not a code object, an offload bundle or an archive")

// foreignFormats are those that people may take for code objects, by how they start.
var foreignFormats = map[string]string{
	"BC\xc0\xde":       "LLVM bitcode, which has no machine code yet: compile it with clang or llc",
	"\xde\xc0\x17\x0b": "LLVM bitcode, which has no machine code yet: compile it with clang or llc",
	"\x03\x02\x23\x07": "SPIR-V, which has no machine code yet",
	"\x10\xff\x10\xad": "an LLVM offload binary: unpack it with llvm-offload-binary",
	"!<thin>\n":        "a thin archive, which only names its members: give those",
	"\x1f\x8b\x08":     "gzip data: decompress it",
	"\x28\xb5\x2f\xfd": "zstd data: decompress it",
	"\xfd7zXZ\x00":     "xz data: decompress it",
	"MZ\x90\x00":       "a Windows program, whose code objects cannot be read",
}

func notAnObject(data []byte) error {
	for magic, format := range foreignFormats {
		if bytes.HasPrefix(data, []byte(magic)) {
			return errors.New("it is " + format)
		}
	}
	if isBundle(data) || bytes.HasPrefix(data, []byte(archiveMagic)) {
		return errors.New("it is a bundle or an archive, and not one code object")
	}
	return ErrFormat
}

// ReadAll returns the code objects in a file: an offload bundle (plain, zlib or
// zstd), a HIP program, library or object file, or an archive of any of those.
// It chooses those that [Object.RunsOn] a processor or target ID, and generic
// ones only where their bundle has no other. With "" for a processor, the file must have only one.
// A file that is itself a code object is returned whatever its processor.
//
// The bundles in one file may decompress to at most 1 GiB.
func ReadAll(data []byte, processor string) ([]*Object, error) {
	var objects []*Object
	u := unpacker{targetID: processor, yield: func(o *Object) bool {
		objects = append(objects, o)
		return true
	}}
	if err := u.unpackFile(data); err != nil {
		return nil, err
	}
	if processor == "" && slices.ContainsFunc(objects, func(o *Object) bool { return o.Processor != objects[0].Processor }) {
		return nil, fmt.Errorf("it has code for several processors, so choose one with -mcpu: %s", u.listPresent())
	}
	return objects, nil
}

// All yields what [ReadAll] would return, but "" stands for every processor. It
// holds one bundle at a time, so the limit of 1 GiB is for each. It stops at an error.
func All(data []byte, processor string) iter.Seq2[*Object, error] {
	return func(yield func(*Object, error) bool) {
		u := unpacker{targetID: processor, forgets: true, yield: func(o *Object) bool { return yield(o, nil) }}
		if err := u.unpackFile(data); err != nil && !errors.Is(err, errStopped) {
			yield(nil, err)
		}
	}
}

var errStopped = errors.New("the caller wants no more objects")

// An unpacker finds the code objects in containers, which may nest.
type unpacker struct {
	targetID string
	yield    func(*Object) bool
	forgets  bool // the caller does not keep the objects

	bundle  []*Object       // those of the bundle that is being read
	present map[string]bool // the target IDs so far
	yielded bool
	room    uint64 // for more decompressed bytes
	skipped error  // why the first member that is not a code object was left out
}

func (u *unpacker) unpackFile(data []byte) error {
	u.room, u.present = maxDecompressed, map[string]bool{}
	err := u.unpack("", data, 0)
	if err == nil {
		err = u.endBundle()
	}
	switch {
	case err != nil || u.yielded:
		return err
	case len(u.present) == 0:
		return cmp.Or(u.skipped, errors.New("it holds no AMDGPU code objects"))
	}
	return fmt.Errorf("it has no code for %s, only for %s", u.targetID, u.listPresent())
}

func (u *unpacker) listPresent() string {
	return strings.Join(slices.Sorted(maps.Keys(u.present)), ", ")
}

// endBundle yields a bundle's best objects. Each chooses for itself, since a linker
// joins those of files that were built for different processors.
func (u *unpacker) endBundle() error {
	var own, generic []*Object
	for _, o := range u.bundle {
		u.present[cmp.Or(o.TargetID, "an unknown processor")] = true
		switch {
		case u.targetID == "" || o.Name == "" || o.RunsOn(u.targetID) && o.Processor == subtarget.ProcessorOf(u.targetID):
			own = append(own, o)
		case o.RunsOn(u.targetID):
			generic = append(generic, o)
		}
	}
	if u.bundle = nil; own == nil {
		own = generic
	}
	for _, o := range own {
		if u.yielded = true; !u.yield(o) {
			return errStopped
		}
	}
	if u.forgets {
		u.room = maxDecompressed
	}
	return nil
}

func (u *unpacker) unpack(name string, data []byte, depth int) error {
	const maxDepth = 8 // an archive of objects with compressed bundles needs 4
	switch {
	case depth > maxDepth:
		return errors.New("its containers are nested too deeply")
	case bytes.HasPrefix(data, []byte(elf.ELFMAG)):
		return u.unpackELF(name, data, depth)
	case bytes.HasPrefix(data, []byte(archiveMagic)):
		return u.unpackArchive(name, data, depth)
	case isBundle(data):
		return u.unpackBundles(name, data, depth)
	case depth == 0:
		return notAnObject(data)
	}
	if err := notAnObject(data); u.skipped == nil && !errors.Is(err, ErrFormat) {
		u.skipped = within(name, err)
	}
	return nil
}

func (u *unpacker) unpackELF(name string, data []byte, depth int) error {
	f, err := parseELF(data)
	if err != nil {
		return within(name, err)
	}
	if elf.Machine(f.Machine) == elf.EM_AMDGPU {
		o, err := newObject(f)
		if err == nil {
			o.Name, u.bundle = name, append(u.bundle, o)
		}
		return within(name, err)
	}
	found := false
	for _, s := range f.sections {
		// The bundler gives an object file a section for each entry.
		if id, isEntry := strings.CutPrefix(s.name, bundleMagic); isEntry || s.name == ".hip_fatbin" || s.name == ".llvm.offloading" {
			found = true
			if err := u.unpack(memberName(name, id), s.data, depth+1); err != nil {
				return err
			}
		}
	}
	if !found && depth == 0 {
		return fmt.Errorf("not an AMDGPU code object: it is for %v, and has no .hip_fatbin section", elf.Machine(f.Machine))
	}
	return nil
}

// memberName adds a step to a path through containers. It is safe to print.
func memberName(container, member string) string {
	member = strings.Trim(fmt.Sprintf("%.200q", cmp.Or(member, "?")), `"`)
	if container == "" {
		return member
	}
	return container + "/" + member
}
