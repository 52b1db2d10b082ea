//go:build apps

package apps

import (
	"encoding/binary"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const rawWidth, rawHeight = 640, 480

// rawFile is a small DNG: coloured waves behind a Bayer filter.
func rawFile() string {
	const typeByte, typeText, typeShort, typeLong, typeRatio, typeSignedRatio = 1, 2, 3, 4, 5, 10
	pixels := make([]uint16, rawWidth*rawHeight)
	for i := range pixels {
		x, y := i%rawWidth, i/rawWidth
		colour := float64(x%2 + y%2)
		pixels[i] = uint16(9000 + 4000*math.Sin(float64(x)/(20+15*colour)) + 4000*math.Cos(float64(y)/(50-15*colour)))
	}
	file, _ := binary.Append([]byte("II*\x00...."), binary.LittleEndian, pixels)
	var directory []byte
	field := func(tag, kind uint16, count uint32, value any) {
		bytes, _ := binary.Append(nil, binary.LittleEndian, value)
		if len(bytes) > 4 {
			file, bytes = append(file, bytes...), binary.LittleEndian.AppendUint32(nil, uint32(len(file)))
		}
		directory, _ = binary.Append(directory, binary.LittleEndian, []uint32{uint32(kind)<<16 | uint32(tag), count})
		directory = append(directory, append(bytes, 0, 0, 0)[:4]...)
	}
	field(254, typeLong, 1, uint32(0))                                                                                // the main image
	field(256, typeLong, 1, uint32(rawWidth))                                                                         // its width
	field(257, typeLong, 1, uint32(rawHeight))                                                                        // its height
	field(258, typeShort, 1, uint16(16))                                                                              // bits in a sample
	field(259, typeShort, 1, uint16(1))                                                                               // no compression
	field(262, typeShort, 1, uint16(32803))                                                                           // a colour filter array
	field(271, typeText, 6, []byte("Maker\x00"))                                                                      // the make
	field(272, typeText, 6, []byte("Model\x00"))                                                                      // the model
	field(273, typeLong, 1, uint32(8))                                                                                // where the pixels start
	field(277, typeShort, 1, uint16(1))                                                                               // samples in a pixel
	field(278, typeLong, 1, uint32(rawHeight))                                                                        // rows in a strip
	field(279, typeLong, 1, uint32(2*len(pixels)))                                                                    // bytes in a strip
	field(33421, typeShort, 2, []uint16{2, 2})                                                                        // the filter's size
	field(33422, typeByte, 4, []byte{0, 1, 1, 2})                                                                     // its colours
	field(50706, typeByte, 4, []byte{1, 4, 0, 0})                                                                     // the DNG version
	field(50708, typeText, 6, []byte("Model\x00"))                                                                    // the unique model
	field(50717, typeLong, 1, uint32(65535))                                                                          // the white level
	field(50721, typeSignedRatio, 9, []int32{32, 10, -15, 10, -5, 10, -10, 10, 19, 10, 0, 10, 1, 10, -2, 10, 11, 10}) // XYZ to camera
	field(50728, typeRatio, 3, []uint32{1, 1, 1, 1, 1, 1})                                                            // the neutral colour
	field(50778, typeShort, 1, uint16(21))                                                                            // daylight
	binary.LittleEndian.PutUint32(file[4:], uint32(len(file)))
	file = binary.LittleEndian.AppendUint16(file, uint16(len(directory)/12))
	return string(file) + string(directory) + "\x00\x00\x00\x00"
}

func develop(raw, picture string, options ...string) []string {
	return append([]string{"darktable-cli", raw, picture, "--core", "--conf", "plugins/imageio/format/png/bpp=8"}, options...)
}

// developer returns a run of darktable on the first device.
func developer(t *testing.T, raw, picture string) func() {
	// darktable leaves out a CPU device unless it has settings of its own.
	listing, _ := run(t, "clinfo", "--list")
	name := regexp.MustCompile(`Device #0: (.*)`).FindStringSubmatch(listing)
	require.NotNil(t, name, listing)
	device := regexp.MustCompile(`[^a-z0-9]`).ReplaceAllString(strings.ToLower(name[1]), "")
	return func() {
		log := runKernels(t, develop(raw, picture, "-d", "opencl", "-d", "verbose", "-d", "perf", "--conf", "opencl=TRUE",
			"--conf", "cldevice_v4_"+device+"=0 250 0 16 16 128 0 0 0.000000 0.000")...)
		assert.Regexp(t, "processed `demosaic' on GPU", log)
		assert.NotRegexp(t, `(?i)fall(ing|s)? back|couldn't enqueue`, log)
	}
}

func TestDarktable(t *testing.T) {
	raw, folder := writeFile(t, "waves.dng", rawFile()), t.TempDir()
	run(t, develop(raw, filepath.Join(folder, "cpu.png"), "--disable-opencl")...)
	developer(t, raw, filepath.Join(folder, "opencl.png"))()

	want, got := readColours(t, filepath.Join(folder, "cpu.png")), readColours(t, filepath.Join(folder, "opencl.png"))
	require.Equal(t, len(want), len(got))
	require.Greater(t, slices.Max(want)-slices.Min(want), 50.0, "the picture is blank")
	var sum float64
	for i := range want {
		sum += math.Abs(want[i] - got[i])
	}
	t.Logf("the mean error is %.4f steps of 8 bits", sum/float64(len(want)))
	assert.Less(t, sum/float64(len(want)), 0.25)
}

func readColours(t *testing.T, path string) (colours []float64) {
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	picture, err := png.Decode(file)
	require.NoError(t, err)
	size := picture.Bounds().Size()
	for i := range size.X * size.Y {
		r, g, b, _ := picture.At(i%size.X, i/size.X).RGBA()
		colours = append(colours, float64(r)/257, float64(g)/257, float64(b)/257)
	}
	return colours
}
