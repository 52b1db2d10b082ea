//go:build apps

package apps

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	frameWidth, frameHeight = 160, 128
	border                  = 8 // the twins treat the edges differently
)

// In a graph, A and B are two videos, and STILL is one that does not move. "^" uploads.
type ffmpegFilter struct {
	name, format, graph, twin string
	meanError                 float64 // in steps of 8 bits
}

// The twins round differently. The CPU's colorkey divides its distance by the root of 3, the two
// nlmeans weigh differently, deshake resamples even a still picture, and tonemap scales 10-bit
// samples as if they had 8 bits.
var ffmpegFilters = []ffmpegFilter{
	{"avgblur_opencl", "yuv420p", "A,^,avgblur_opencl=3", "A,avgblur=3", 0.6},
	{"boxblur_opencl", "yuv420p", "A,^,boxblur_opencl=2:1", "A,boxblur=2:1", 0.6},
	{"colorkey_opencl", "rgba", "A,^,colorkey_opencl=red:0.5196", "A,colorkey=red:0.3", 0.6},
	{"convolution_opencl", "yuv444p", "A,^,convolution_opencl=0m=0 -1 0 -1 5 -1 0 -1 0", "A,convolution=0m=0 -1 0 -1 5 -1 0 -1 0", 0},
	{"deshake_opencl", "yuv420p", "STILL,^,deshake_opencl=adaptive_crop=0", "STILL", 4},
	{"dilation_opencl", "yuv420p", "A,^,dilation_opencl", "A,dilation", 0},
	{"erosion_opencl", "gray16le", "A,^,erosion_opencl", "A,erosion", 0},
	{"nlmeans_opencl", "yuv420p", "A,^,nlmeans_opencl=5:3:3:5:5", "A,nlmeans=5:3:3:5:5", 1.5},
	{"openclsrc", "gray", "openclsrc=source=PROGRAM:kernel=ramp:size=160x128:format=gray", "A,geq=X+N", 0},
	{"overlay_opencl", "yuv420p", "A,^[a];B,crop=64:32,^[b];[a][b]overlay_opencl=16:24", "A[a];B,crop=64:32[b];[a][b]overlay=16:24", 0},
	{"pad_opencl", "rgba", "A,crop=100:80,^,pad_opencl=160:128:20:20:blue", "A,crop=100:80,pad=160:128:20:20:blue", 0},
	{"prewitt_opencl", "yuv444p", "A,^,prewitt_opencl", "A,prewitt", 0.6},
	{"program_opencl", "rgba", "A,^,program_opencl=PROGRAM:mirror", "A,hflip", 0},
	{"remap_opencl", "yuv444p", "A,^[a];MAP=159-X,^[x];MAP=Y,^[y];[a][x][y]remap_opencl=near", "A[a];MAP=159-X[x];MAP=Y[y];[a][x][y]remap", 0},
	{"roberts_opencl", "yuv444p", "A,^,roberts_opencl", "A,roberts", 0.6},
	{"sobel_opencl", "yuv444p", "A,^,sobel_opencl", "A,sobel", 0.6},
	{"tonemap_opencl", "nv12", "HDR,^,tonemap_opencl=none:t=bt709:m=bt709:p=bt709:r=tv:desat=0:format=nv12", "HDR,zscale=t=bt709:m=bt709:p=bt709:r=tv:npl=100,format=yuv420p", 2},
	{"transpose_opencl", "nv12", "A,scale=128:160,format=nv12,^,transpose_opencl=clock", "A,scale=128:160,format=nv12,transpose=clock", 0},
	{"unsharp_opencl", "yuv420p", "A,^,unsharp_opencl", "A,unsharp", 0.6},
	{"xfade_opencl", "yuv444p", "A,^[a];B,^[b];[a][b]xfade_opencl=fade:duration=0.16", "A[a];B[b];[a][b]xfade=fade:duration=0.16", 0.6},
}

const ffmpegProgram = `
	kernel void mirror(write_only image2d_t to, uint frame, read_only image2d_t from) {
		int2 at = (int2)(get_global_id(0), get_global_id(1));
		write_imagef(to, at, read_imagef(from, (int2)(get_image_width(from) - 1 - at.x, at.y)));
	}
	kernel void ramp(write_only image2d_t to, uint frame) {
		write_imagef(to, (int2)(get_global_id(0), get_global_id(1)), (get_global_id(0) + frame) / 255.0f);
	}`

// command prints four frames of a graph as RGBA bytes.
func (f ffmpegFilter) command(graph, program string, options ...string) []string {
	source := "=size=160x128:duration=1,format="
	graph = strings.NewReplacer(
		"PROGRAM", program, "^", "hwupload",
		"MAP", "color"+source+"gray16le,geq",
		"HDR", "testsrc2"+source+"yuv420p,lutyuv=y=val/2:u=128:v=128,format=p010,setparams=range=tv:color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc",
		"STILL", "testsrc2"+source+f.format+",gblur=4,format="+f.format+",loop=-1:1,trim=end_frame=8",
		"A", "testsrc2"+source+f.format,
		"B", "smptebars"+source+f.format,
	).Replace(graph)
	return slices.Concat([]string{"ffmpeg", "-v", "error"}, options,
		[]string{"-filter_complex", graph + ",format=" + f.format + ",scale,format=rgba", "-frames:v", "4", "-f", "rawvideo", "-"})
}

func TestFFmpeg(t *testing.T) {
	listing, _ := run(t, "ffmpeg", "-hide_banner", "-filters")
	var names []string
	program := writeFile(t, "program.cl", ffmpegProgram)
	for _, f := range ffmpegFilters {
		names = append(names, f.name)
		t.Run(f.name, func(t *testing.T) {
			want, _ := run(t, f.command(f.twin, program)...)
			got := runKernels(t, f.command(f.graph+",hwdownload", program, "-init_hw_device", "opencl=cl:0.0", "-filter_hw_device", "cl")...)
			require.Equal(t, []int{4 * 4 * frameWidth * frameHeight, len(want)}, []int{len(want), len(got)})
			sum, count := 0, 0
			for i := range len(want) {
				x, y := i/4%frameWidth, i/4/frameWidth%frameHeight
				if min(x, y, frameWidth-1-x, frameHeight-1-y) >= border {
					sum, count = sum+int(max(want[i], got[i])-min(want[i], got[i])), count+1
				}
			}
			assert.LessOrEqual(t, float64(sum)/float64(count), f.meanError)
		})
	}
	assert.Subset(t, names, regexp.MustCompile(`\w+_opencl|opencl\w+`).FindAllString(listing, -1), "a filter has no test")
}
