package launch_test

import (
	"crypto/aes"
	"encoding/binary"
	"math/bits"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// references runs each kernel that ROCm built, by its name. isHIP tells the two sources apart where they differ.
var references = map[string]func(t *testing.T, k *launch.Kernel, isHIP bool){
	"Encrypt": testEncrypt, "bicgKernel1": testBiCG(false), "bicgKernel2": testBiCG(true), "FIR": testFIR,
	"simpleNonSeparableConvolution": testConvolution, "simpleSeparableConvolutionPass1": testRowPass, "simpleSeparableConvolutionPass2": testColumnPass,
	"kmeans_kernel_compute": testNearestCluster, "kmeans_kernel_swap": testSwapFeatures, "matrixTranspose": testTranspose, "fastWalshTransform": testWalsh,
}

func TestKernelsFromROCm(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "kernels"), "*", "*.hsaco"))
	if len(paths) == 0 {
		t.Fatal("there are no code objects")
	}
	for _, path := range paths {
		file := llvmtest.Read(t, path)
		object, err := codeobject.Read(file)
		if err != nil {
			t.Fatal(err)
		}
		kernels, err := object.Kernels()
		if len(kernels) == 0 {
			t.Fatalf("%s has no kernels: %v", path, err)
		}
		for _, k := range kernels {
			t.Run(object.Processor+"/"+k.Name, func(t *testing.T) {
				if references[k.Name] == nil {
					t.Fatal("it has no reference")
				}
				references[k.Name](t, openCompiled(t, file, k.Name), strings.HasSuffix(path, "gfx942.hsaco"))
			})
		}
	}
}

func u32(n ...uint32) launch.Arg { return launch.Value(n...) }

// sBox returns AES's table: the inverse in GF(256), then an affine map.
func sBox() []byte {
	times3 := func(x byte) byte { return x ^ x<<1 ^ x>>7*0x1b }
	powers := []byte{1}
	for range 255 {
		powers = append(powers, times3(powers[len(powers)-1]))
	}
	box := slices.Repeat([]byte{0x63}, 256)
	for i, x := range powers[:255] {
		for turn := range 5 {
			box[x] ^= bits.RotateLeft8(powers[255-i], turn)
		}
	}
	return box
}

func expandKey(key, box []byte) (words []uint32) {
	substitute := func(w uint32) uint32 {
		return binary.BigEndian.Uint32([]byte{box[w>>24], box[w>>16&255], box[w>>8&255], box[w&255]})
	}
	for word := range slices.Chunk(key, 4) {
		words = append(words, binary.BigEndian.Uint32(word))
	}
	for i := 8; i < 60; i++ {
		w := words[i-1]
		switch i % 8 {
		case 0:
			w = substitute(bits.RotateLeft32(w, 8)) ^ 1<<(23+i/8)
		case 4:
			w = substitute(w)
		}
		words = append(words, words[i-8]^w)
	}
	return words
}

// The kernel is AES-256, so the standard library is its reference.
func testEncrypt(t *testing.T, k *launch.Kernel, _ bool) {
	key, box, data := randoms[byte](32, 256), sBox(), randoms[byte](3*70*16, 256)
	cipher, err := aes.NewCipher(key)
	if err != nil {
		t.Fatal(err)
	}
	want := slices.Clone(data)
	for block := range slices.Chunk(want, 16) {
		cipher.Encrypt(block, block)
	}
	run(t, k, linear(3, 70), launch.Buffer(data), launch.Buffer(expandKey(key, box)), launch.Buffer(box))
	equal(t, data, want)
}

func testBiCG(transposed bool) func(*testing.T, *launch.Kernel, bool) {
	return func(t *testing.T, k *launch.Kernel, _ bool) {
		const rows, columns = 150, 77
		matrix, vector, want := randoms[float32](rows*columns, 100), randoms[float32](columns, 100), make([]float32, rows)
		if transposed {
			vector, want = randoms[float32](rows, 100), make([]float32, columns)
		}
		for i, a := range matrix {
			if row, column := i/columns, i%columns; transposed {
				want[column] += a * vector[row]
			} else {
				want[row] += a * vector[column]
			}
		}
		got := slices.Repeat([]float32{-1}, len(want))
		run(t, k, linear(3, 64), launch.Buffer(matrix), launch.Buffer(vector), launch.Buffer(got), u32(rows), u32(columns))
		equal(t, got, want)
	}
}

func testFIR(t *testing.T, k *launch.Kernel, _ bool) {
	const taps, n = 17, 300
	weights, signal := randoms[float32](taps, 50), randoms[float32](taps+n, 1000)
	got, want := make([]float32, n), make([]float32, n)
	for i := range want {
		for j, weight := range weights {
			want[i] += weight * signal[taps+i-j]
		}
	}
	run(t, k, linear(3, 100), launch.Buffer(got), launch.Buffer(weights), launch.Buffer(signal[taps:]), launch.Buffer(signal[:taps]), u32(taps))
	equal(t, got, want)
}

// The convolutions work on an image with a border for the filter.
const (
	width, height, filterSize = 23, 11, 3
	fullWidth, fullHeight     = width + filterSize - 1, height + filterSize - 1
)

// quarters returns weights whose sums are exact, and need rounding to be integers.
func quarters(n int) []float32 {
	weights := randoms[float32](n, 9)
	for i := range weights {
		weights[i] /= 4
	}
	return weights
}

func testConvolution(t *testing.T, k *launch.Kernel, isHIP bool) {
	const maskHeight = 2
	image, mask := randoms[uint32](fullWidth*fullHeight, 256), quarters(filterSize*maskHeight)
	got, want := make([]int32, width*height), make([]int32, width*height)
	for i := range want {
		sum := float32(0.5)
		for j, weight := range mask {
			sum += weight * float32(image[(i/width+j/filterSize)*fullWidth+i%width+j%filterSize])
		}
		want[i] = int32(sum)
	}
	sizes := []launch.Arg{u32(width, height), u32(filterSize, maskHeight), u32(fullWidth)}
	if isHIP {
		sizes = []launch.Arg{u32(width), u32(height), u32(filterSize), u32(maskHeight), u32(fullWidth)}
	}
	run(t, k, linear(5, 64), append([]launch.Arg{launch.Buffer(image), launch.Buffer(mask), launch.Buffer(got)}, sizes...)...)
	equal(t, got, want)
}

func testRowPass(t *testing.T, k *launch.Kernel, _ bool) {
	image, filter := randoms[uint32](fullWidth*fullHeight, 256), quarters(filterSize)
	got, want := make([]float32, width*fullHeight), make([]float32, width*fullHeight)
	for i := range want { // the result is transposed
		for j, weight := range filter {
			want[i] += weight * float32(image[i%fullHeight*fullWidth+i/fullHeight+j])
		}
	}
	run(t, k, linear(5, 64), launch.Buffer(image), launch.Buffer(filter), launch.Buffer(got), u32(width, height), u32(filterSize), u32(fullWidth, fullHeight))
	equal(t, got, want)
}

func testColumnPass(t *testing.T, k *launch.Kernel, _ bool) {
	transposed, filter := randoms[float32](width*fullHeight, 256), quarters(filterSize)
	got, want := make([]int32, width*height), make([]int32, width*height)
	for i := range want {
		sum := float32(0.5)
		for j, weight := range filter {
			sum += weight * transposed[i%width*fullHeight+i/width+j]
		}
		want[i] = int32(sum)
	}
	run(t, k, linear(5, 64), launch.Buffer(transposed), launch.Buffer(filter), launch.Buffer(got), u32(width, height), u32(filterSize), u32(fullWidth, fullHeight))
	equal(t, got, want)
}

const points, features = 170, 6

func testNearestCluster(t *testing.T, k *launch.Kernel, _ bool) {
	const clusters = 5
	byFeature, centres := randoms[float32](features*points, 100), randoms[float32](clusters*features, 100)
	got, want := make([]int32, points), make([]int32, points)
	for point := range want {
		distances := make([]float32, clusters)
		for i, centre := range centres {
			d := byFeature[i%features*points+point] - centre
			distances[i/features] += d * d
		}
		want[point] = int32(slices.Index(distances, slices.Min(distances)))
	}
	run(t, k, linear(3, 64), launch.Buffer(byFeature), launch.Buffer(centres), launch.Buffer(got), u32(points), u32(clusters), u32(features), u32(0), u32(0))
	equal(t, got, want)
}

func transpose(matrix []float32, columns int) []float32 {
	rows, result := len(matrix)/columns, make([]float32, len(matrix))
	for i, x := range matrix {
		result[i%columns*rows+i/columns] = x
	}
	return result
}

func testSwapFeatures(t *testing.T, k *launch.Kernel, _ bool) {
	byPoint, got := randoms[float32](points*features, 1000), make([]float32, points*features)
	run(t, k, linear(3, 64), launch.Buffer(byPoint), launch.Buffer(got), u32(points), u32(features))
	equal(t, got, transpose(byPoint, features))
}

func testTranspose(t *testing.T, k *launch.Kernel, isHIP bool) {
	const groups, block = 3, 16 // each way; a work-item moves 4 by 4 numbers
	const side, tileBytes = groups * block * 4, block * block * 16 * 4
	in, got := randoms[float32](side*side, 1<<20), make([]float32, side*side)
	config, tile := launch.Config{Grid: launch.Size{X: groups, Y: groups}, Block: launch.Size{X: block, Y: block}}, launch.Local(tileBytes)
	if isHIP {
		config.LDS, tile = tileBytes, launch.Value[uint64](0)
	}
	run(t, k, config, launch.Buffer(got), launch.Buffer(in), tile, u32(side/4), u32(side/4), u32(groups), u32(0), u32(0))
	equal(t, got, transpose(in, side))
}

func testWalsh(t *testing.T, k *launch.Kernel, _ bool) {
	const n = 512
	data, want := randoms[float32](n, 1000), make([]float32, n)
	for i := range want {
		for j, x := range data {
			want[i] += x * float32(1-bits.OnesCount(uint(i&j))%2*2)
		}
	}
	for step := uint32(1); step < n; step *= 2 {
		run(t, k, linear(2, n/4), launch.Buffer(data), u32(step))
	}
	equal(t, data, want)
}
