package asmfile

import (
	"debug/elf"
	"strings"

	"github.com/tdgen/tdgen/internal/base/asmtext"
	"github.com/tdgen/tdgen/internal/objfile"
)

const endOfKernel = ".end_amdhsa_kernel"

// A descriptor is an .amdhsa_kernel block being assembled.
type descriptor struct {
	item     int
	settings []setting
	failed   bool
	strayed  bool // it has a statement that is no setting
}

type setting struct {
	field string
	item  int
	value asmtext.Expr
}

func (d *descriptor) find(field string) *setting {
	for i := range d.settings {
		if d.settings[i].field == field {
			return &d.settings[i]
		}
	}
	return nil
}

func (a *assembler) beginKernel(s *scanner) {
	a.kernel = &descriptor{item: a.current()}
	at, name := s.at(), s.Name()
	switch {
	case s.Fault != nil:
	case a.JoinCode: // the code is to be executed, so the descriptor must keep out of its way
		a.within(a.sectionNamed(".rodata"), 0, func() { s.check(whole, a.emitDescriptor(at, name)) })
	default:
		s.check(whole, a.emitDescriptor(at, name))
	}
}

func (a *assembler) emitDescriptor(at int, name string) error {
	if err := a.defineLabel(name + objfile.DescriptorSuffix); err != nil {
		return err
	}
	d, code, symbol := a.kernel, a.lookUp(name), a.lookUp(name+objfile.DescriptorSuffix)
	symbol.binding, symbol.hasBinding, symbol.visibility = code.binding, true, code.visibility
	if !code.hasBinding && !code.isDefined() {
		symbol.binding = elf.STB_GLOBAL
	}
	symbol.kind, symbol.size, symbol.hasSize = elf.STT_OBJECT, objfile.DescriptorSize, true
	if code.visibility == elf.STV_DEFAULT { // so that a linker can fill in the distance to it
		code.visibility = elf.STV_PROTECTED
	}
	a.emit(make([]byte, objfile.DescriptorSize)...)
	a.later(func() *Error {
		bytes := symbol.Section.Data[symbol.Offset:][:objfile.DescriptorSize]
		a.Kernels = append(a.Kernels, Kernel{name, bytes})
		return a.encode(d, bytes)
	})
	a.fixUp(at, blank{offset: symbol.Offset + objfile.EntryField, size: 8}, asmtext.Late(func() (asmtext.Value, error) {
		v, err := code.Value()
		if err == nil && !a.Object && code.Section == nil {
			err = code.NotANumber(nil)
		}
		v.Minus, v.Specifier = symbol, "@rel64"
		return v, err
	}))
	return nil
}

func (a *assembler) readSetting(statement Statement, name string) *Error {
	d := a.kernel
	field, isSetting := strings.CutPrefix(name, ".amdhsa_")
	switch {
	case name == endOfKernel:
		a.kernel = nil
		return a.scan(statement, func(*scanner) {})
	case !isSetting && d.strayed:
		return nil
	case !isSetting:
		d.failed, d.strayed, a.lostLines = true, true, true
		return statement.errorf(0, "expected a setting such as .amdhsa_next_free_vgpr, or %s", endOfKernel)
	}
	fault := a.scan(statement, func(s *scanner) {
		if s.check(whole, objfile.CheckField(a.target, field)); d.find(field) != nil {
			s.Fail(whole, "%s is given twice", name)
		}
		if value := s.Expression(); s.Fault == nil {
			d.settings = append(d.settings, setting{field, a.current(), value})
		}
	})
	d.failed = d.failed || fault != nil
	return fault
}

func (a *assembler) encode(d *descriptor, bytes []byte) *Error {
	if d.failed {
		return nil
	}
	values := map[string]int64{}
	for _, s := range d.settings {
		var err error
		if values[s.field], err = s.value.Number(); err != nil {
			return a.Items[s.item].fault(0, err)
		}
	}
	encoded, fault := objfile.Descriptor{Target: a.target, ID: a.id, Values: values, ForHardware: a.Object}.Encode()
	if fault == nil {
		copy(bytes, encoded)
		return nil
	}
	if s := d.find(fault.Field); s != nil {
		return a.Items[s.item].fault(0, fault)
	}
	return a.Items[d.item].fault(0, fault)
}
