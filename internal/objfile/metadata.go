package objfile

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tdgen/tdgen/internal/base/spell"
)

// A shape is what a value in the metadata must be, after AMDGPUUsage. The zero shape is anything.
type shape struct {
	kind     string // for a message
	required bool
	words    []string         // if a string has only some values
	element  *shape           // of a list
	length   int              // of a list, unless it is 0
	keys     map[string]shape // of a map, which may have others too
}

const aString, anInteger, aBoolean, aList, aMap = "a string", "an integer", "true or false", "a list", "a map"

var (
	text    = shape{kind: aString}
	integer = shape{kind: anInteger}
	boolean = shape{kind: aBoolean}
	access  = oneOf("read_only", "write_only", "read_write")
)

func oneOf(words ...string) shape { return shape{kind: aString, words: words} }
func listOf(length int, element shape) shape {
	return shape{kind: aList, length: length, element: &element}
}

func required(s shape) shape {
	s.required = true
	return s
}

var argumentShape = shape{kind: aMap, keys: map[string]shape{
	".name": text, ".type_name": text, ".size": required(integer), ".offset": required(integer), ".pointee_align": integer,
	".value_kind": required(oneOf(strings.Fields(`by_value global_buffer dynamic_shared_pointer sampler image pipe queue
		hidden_block_count_x hidden_block_count_y hidden_block_count_z hidden_group_size_x hidden_group_size_y hidden_group_size_z
		hidden_remainder_x hidden_remainder_y hidden_remainder_z hidden_global_offset_x hidden_global_offset_y hidden_global_offset_z
		hidden_grid_dims hidden_none hidden_printf_buffer hidden_hostcall_buffer hidden_heap_v1 hidden_default_queue hidden_queue_ptr
		hidden_completion_action hidden_multigrid_sync_arg hidden_dynamic_lds_size hidden_private_base hidden_shared_base`)...)),
	".address_space": oneOf("private", "global", "constant", "local", "generic", "region"), ".access": access, ".actual_access": access,
	".is_const": boolean, ".is_restrict": boolean, ".is_volatile": boolean, ".is_pipe": boolean,
}}

var kernelShape = shape{kind: aMap, keys: map[string]shape{
	".name": required(text), ".symbol": required(text), ".args": listOf(0, argumentShape),
	".language": oneOf("OpenCL C", "OpenCL C++", "HCC", "HIP", "OpenMP", "Assembler"), ".language_version": listOf(2, integer),
	".reqd_workgroup_size": listOf(3, integer), ".workgroup_size_hint": listOf(3, integer), ".cluster_dims": listOf(3, integer),
	".vec_type_hint": text, ".device_enqueue_symbol": text, ".uses_dynamic_stack": boolean,
	".kernarg_segment_size": required(integer), ".kernarg_segment_align": required(integer),
	".group_segment_fixed_size": required(integer), ".private_segment_fixed_size": required(integer),
	".wavefront_size": required(integer), ".max_flat_workgroup_size": required(integer),
	".sgpr_count": required(integer), ".vgpr_count": required(integer), ".sgpr_spill_count": integer, ".vgpr_spill_count": integer,
	".workgroup_processor_mode": integer, ".uniform_work_group_size": integer,
}}

var documentShape = shape{kind: aMap, keys: map[string]shape{
	"amdhsa.version": required(listOf(2, integer)), "amdhsa.printf": listOf(0, text), "amdhsa.kernels": required(listOf(0, kernelShape)),
}}

// A MetadataError is a fault at a place in some YAML.
type MetadataError struct {
	Line, Column int
	Message      string
}

func (e *MetadataError) Error() string { return e.Message }

// ParseMetadata reads the YAML of an .amdgpu_metadata block, for [EncodeMetadata].
// If it must be complete, it needs every key that ROCm does, and only words that ROCm knows.
func ParseMetadata(source string, complete bool) (any, error) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(source), &root); err != nil {
		return nil, fmt.Errorf("in this block, without its blank lines: %w", err)
	}
	if len(root.Content) == 0 {
		root.Content = []*yaml.Node{{Kind: yaml.MappingNode}}
	}
	r := metadataReader{complete: complete}
	document := r.read(root.Content[0], "the metadata", documentShape, 0)
	if r.fault != nil {
		return nil, r.fault
	}
	return document, nil
}

type metadataReader struct {
	complete bool
	fault    *MetadataError
}

func (r *metadataReader) fail(at *yaml.Node, format string, args ...any) {
	if r.fault == nil {
		r.fault = &MetadataError{at.Line, at.Column, fmt.Sprintf(format, args...)}
	}
}

func (r *metadataReader) read(n *yaml.Node, name string, want shape, depth int) (value any) {
	const maxDepth = 30
	var kind string
	switch {
	case r.fault != nil:
		return nil
	case depth > maxDepth || n.Kind == yaml.AliasNode:
		r.fail(n, "metadata may have no aliases, and may nest at most %d deep", maxDepth)
	case n.Kind == yaml.MappingNode:
		kind, value = aMap, r.readMap(n, name, want, depth)
	case n.Kind == yaml.SequenceNode || want.kind == aList && n.Tag == "!!null":
		kind, value = aList, r.readList(n, name, want, depth)
	default:
		kind, value = scalar(n, want)
		if r.complete && want.words != nil && !slices.Contains(want.words, n.Value) {
			r.fail(n, "%s cannot be %.60q%s", name, n.Value, spell.Hint(n.Value, slices.Values(want.words)))
		}
	}
	if want.kind != "" && kind != want.kind {
		r.fail(n, "%s must be %s", name, want.kind)
	}
	return value
}

func (r *metadataReader) readMap(n *yaml.Node, name string, want shape, depth int) map[string]any {
	entries := map[string]any{}
	for pair := range slices.Chunk(n.Content, 2) {
		key := pair[0].Value
		if _, repeated := entries[key]; repeated {
			r.fail(pair[0], "%.60s is given twice", key)
		}
		entries[key] = r.read(pair[1], key, want.keys[key], depth+1)
	}
	for _, key := range slices.Sorted(maps.Keys(want.keys)) {
		if _, given := entries[key]; r.complete && want.keys[key].required && !given {
			r.fail(n, "%s needs %s", name, key)
		}
	}
	return entries
}

func (r *metadataReader) readList(n *yaml.Node, name string, want shape, depth int) []any {
	if want.length != 0 && len(n.Content) != want.length && r.complete {
		r.fail(n, "%s must have %d elements", name, want.length)
	}
	elements, element := make([]any, len(n.Content)), shape{}
	if want.element != nil {
		element = *want.element
	}
	for i := range elements {
		elements[i] = r.read(n.Content[i], "an element of "+name, element, depth+1)
	}
	return elements
}

// scalar gives a value the type that its text suggests, as llvm-mc does even for one in quotes.
func scalar(n *yaml.Node, want shape) (kind string, value any) {
	if want.kind == aString || n.Tag == "!str" && want.kind == "" || strings.Contains(n.Value, "_") {
		return aString, n.Value
	}
	if u, err := strconv.ParseUint(n.Value, 0, 64); err == nil {
		return anInteger, u
	}
	if i, err := strconv.ParseInt(n.Value, 0, 64); err == nil {
		return anInteger, i
	}
	if n.Value == "true" || n.Value == "false" {
		return aBoolean, n.Value == "true"
	}
	if f, err := strconv.ParseFloat(n.Value, 32); err == nil {
		return "a float", float32(f)
	}
	return aString, n.Value
}
