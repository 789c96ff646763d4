package launchio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/gen/launch/array"
	"github.com/tdgen/tdgen/internal/base/element"
)

// otherFormats are the extensions of files that hold more than an array's bytes.
var otherFormats = strings.Fields(`.csv .tsv .json .jsonl .yaml .yml .xml .xlsx .npz .pt .pth .pkl .safetensors .gguf .onnx
	.h5 .hdf5 .mat .mtx .parquet .arrow .png .jpg .jpeg .bmp .gif .tif .tiff .pgm .ppm .wav .gz .xz .zst .bz2 .zip .tar`)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func isNPY(path string) bool { return extension(path) == ".npy" }

// CheckFormat refuses a file whose extension promises what is neither read nor written.
func CheckFormat(path string) error {
	if slices.Contains(otherFormats, extension(path)) {
		return fmt.Errorf("%s: a buffer cannot be a %s file; use .npy, or .bin for raw bytes", path, extension(path))
	}
	return nil
}

// decode reads a file as its extension says.
func decode(path string, file []byte) (a *array.Array, err error) {
	switch {
	case isNPY(path):
		a, err = array.ReadNPY(file)
	case bytes.HasPrefix(file, []byte("\x93NUMPY")):
		err = errors.New("it is a NumPy file, whose header would be taken for data; give it the extension .npy")
	case extension(path) == ".txt": // characters, which a kernel that wants numbers must not get
		a = &array.Array{Type: launch.I8, Data: file}
	default:
		a = &array.Array{Data: file}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return a, nil
}

// Fill gives the argument the contents of its Input.
func (a *Argument) Fill(file []byte) (err error) {
	a.buffer, err = decode(a.Input, file)
	return err
}

// Write writes what the argument's Output is to hold.
func (a *Argument) Write(w io.Writer) error {
	if isNPY(a.Output) {
		return a.buffer.WriteNPY(w)
	}
	_, err := w.Write(a.buffer.Data)
	return err
}

// SettleTypes gives each buffer of raw bytes the type that the kernel declares for it,
// and a new .npy file the type and shape that are wanted of it.
func SettleTypes(arguments []*Argument, kernel *launch.Kernel, wants []*Want) error {
	for _, w := range wants {
		if b := w.argument.buffer; b.Type == launch.Raw && isNPY(w.argument.Output) && len(b.Data) == len(w.array.Data) {
			data := b.Data
			*b = *w.array
			b.Data = data
		}
	}
	for i, a := range arguments {
		if b := a.buffer; b != nil && b.Type == launch.Raw {
			if extension(a.Output) == ".txt" {
				b.Type = launch.I8
			} else if t := kernel.ArgType(i); len(b.Data)%element.Type(t).Size() == 0 {
				b.Type, a.isRaw = t, !isNPY(a.Output)
			}
		}
	}
	for _, a := range Buffers(arguments) {
		if a.buffer.Type == launch.Raw && isNPY(a.Output) {
			return fmt.Errorf("%s needs a type, and the kernel declares none that fits; give one, as in out:%[1]s:f32:4x16", a.Output)
		}
	}
	return nil
}
