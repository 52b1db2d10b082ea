package il

import (
	"encoding/binary"
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"clinker/spirv/tools"
	"clinker/translate"
	reader "clinker/translate/il"
	"clinker/translate/target"
)

var (
	corpus  = flag.String("corpus", "", "a pattern of files with further modules to damage")
	first   = flag.Uint64("first", 0, "the seed of the first damage")
	damages = flag.Uint64("damages", 4000, "how many damaged modules to try")
)

func seeds(t testing.TB) [][]byte {
	all := [][]byte{assemble(t, specialized.text()), assemble(t, graph{{1, 2}, {2}, {0, 1, 2}}.module().text())}
	for _, name := range slices.Sorted(maps.Keys(instructions)) {
		all = append(all, assemble(t, instructions[name].text()))
	}
	files, err := filepath.Glob(*corpus)
	require.NoError(t, err)
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		all = append(all, data)
	}
	return all
}

// try requires a module to be refused, or to become valid shaders, since a Vulkan driver may crash on any other.
func try(t *testing.T, data []byte) (built bool) {
	module, err := reader.Parse(data)
	if err != nil {
		return false
	}
	program, log, err := translate.BuildIL(target.Portable(), translate.IL{Module: module}, "")
	if require.NotContains(t, log, "internal compiler error"); err != nil {
		return false
	}
	for _, k := range program.Kernels() {
		launch := translate.Launch{Dims: 1, Global: [3]uint64{64, 1, 1}, Local: [3]uint32{64, 1, 1}, Args: make([]translate.Arg, len(k.Params))}
		for i := range launch.Args {
			launch.Args[i].Size, launch.Args[i].Image.ChannelOrder, launch.Args[i].Image.ChannelType = 64, 0x10B5, 0x10DE
		}
		var plan translate.Plan
		k.Plan(&launch, &plan)
		if shader, err := k.Specialize(&plan.Parts[0]); err != nil {
			require.NotContains(t, err.Error(), "internal compiler error")
		} else {
			require.NoError(t, tools.Validate(shader.Code))
		}
	}
	return true
}

func FuzzModule(f *testing.F) {
	for _, seed := range seeds(f) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) { try(t, data) })
}

// The damage keeps a module's frame, and so reaches further than damage to any byte does.
func TestDamagedModules(t *testing.T) {
	all, built, seed := seeds(t), 0, *first
	defer func() { t.Logf("%d were built, up to seed %d", built, seed) }()
	for ; seed < *first+*damages; seed++ {
		random := rand.New(rand.NewPCG(seed, 1))
		data := slices.Clone(all[random.IntN(len(all))])
		word := func() []byte { return data[4*(5+random.IntN(len(data)/4-5)):] }
		for range 1 + random.IntN(2) {
			to := word()
			old := binary.LittleEndian.Uint16(to)
			choices := [...]uint16{binary.LittleEndian.Uint16(word()), old + 1, old - 1, old + 2, uint16(random.IntN(400)), 0}
			binary.LittleEndian.PutUint16(to, choices[random.IntN(len(choices))])
		}
		if try(t, data) {
			built++
		}
	}
	require.Greater(t, built, int(*damages/50))
}
