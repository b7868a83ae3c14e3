package gallery

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// sizesOf returns the smallest sizes of a matrix, and larger ones up to a few hundred rows.
func sizesOf(name string) []int {
	switch {
	case name == "elasticity3d":
		return []int{0, 2, 3, 5}
	case must(Order(name+":2")) > 2:
		return []int{0, 1, 2, 3, 6}
	}
	return []int{0, 1, 2, 3, 4, 7, 26, 27, 100, 300}
}

func forEachSpec(t *testing.T, test func(t *testing.T, info Info, spec string)) {
	for _, info := range List() {
		for _, n := range sizesOf(info.Name) {
			spec := fmt.Sprintf("%s:%d", info.Name, n)
			t.Run(spec, func(t *testing.T) { test(t, info, spec) })
		}
	}
}

func TestMatricesAreWhatTheirSummariesSay(t *testing.T) {
	forEachSpec(t, func(t *testing.T, info Info, spec string) {
		m := named(spec)
		checkLayout(t, m)
		order := must(Order(spec))
		if rows, cols := m.Dims(); rows != order || cols != order {
			t.Errorf("matrix is %d×%d, Order is %d", rows, cols, order)
		}
		spd := strings.HasSuffix(info.Summary, "SPD")
		if order > 1 && isSymmetric(m) != spd {
			t.Errorf("symmetric: %t; summary: %s", !spd, info.Summary)
		}
		if spd && (!hasCholesky(dense(m)) || !hasCholesky(dense(must(Named[float32](spec))))) {
			t.Error("not positive definite")
		}
	})
}

func TestFloat32IsFloat64Rounded(t *testing.T) {
	forEachSpec(t, func(t *testing.T, _ Info, spec string) {
		rounded := func(a basalt.Entry[float32], b entry) bool {
			return a.Row == b.Row && a.Col == b.Col && a.Value == float32(b.Value)
		}
		if !slices.EqualFunc(entries(must(Named[float32](spec))), entries(named(spec)), rounded) {
			t.Error("the precisions differ")
		}
	})
}

func TestRangesOfRowsMakeUpTheMatrix(t *testing.T) {
	forEachSpec(t, func(t *testing.T, _ Info, spec string) {
		order := must(Order(spec))
		var joined []entry
		for first, step := 0, 0; first < order; first, step = first+step, step+1 {
			end := min(first+step, order)
			part := must(NamedRows[float64](spec, first, end))
			if rows, cols := part.Dims(); rows != end-first || cols != order {
				t.Fatalf("rows [%d, %d) are %d×%d", first, end, rows, cols)
			}
			for e := range part.All() {
				e.Row += first
				joined = append(joined, e)
			}
		}
		if !slices.Equal(joined, entries(named(spec))) {
			t.Error("the parts differ from the whole")
		}
	})
}

func TestRowsOfAMatrixPastTheEntryLimit(t *testing.T) {
	const side, last = 1290, 1290*1290*1290 - 1
	want := []entry{{Col: last - side*side, Value: -1}, {Col: last - side, Value: -1}, {Col: last - 1, Value: -1}, {Col: last, Value: 6}}
	if got := entries(must(NamedRows[float64]("poisson3d:1290", last, last+1))); !slices.Equal(got, want) {
		t.Errorf("last row is %v, want %v", got, want)
	}
}

func TestBadRangesOfRows(t *testing.T) {
	for _, r := range [][2]int{{-1, 2}, {3, 2}, {0, 10}} {
		if _, err := NamedRows[float64]("poisson2d:3", r[0], r[1]); !errors.Is(err, basalt.ErrShape) {
			t.Errorf("rows %v: %v", r, err)
		}
	}
}

func TestNamesMatchFunctions(t *testing.T) {
	const n = 9
	functions := map[string]matrix{
		"poisson2d": must(Poisson2D[float64](n)), "poisson3d": must(Poisson3D[float64](n)),
		"stencil27": must(Stencil27[float64](n)), "diffusion3d": must(Diffusion3D[float64](n)),
		"anisotropic3d": must(Anisotropic3D[float64](n, 0.01)), "convection3d": must(Convection3D[float64](n)),
		"elasticity3d": must(Elasticity3D[float64](n)), "mesh": must(Mesh[float64](n)),
		"powerlaw": must(PowerLaw[float64](n)), "identity": must(Identity[float64](n)),
		"toeplitz": must(Toeplitz(n, -1.0, 2, -1)), "band": must(Band[float64](n, 5, 5)),
		"frank": must(Frank[float64](n)), "random": must(Random[float64](n, n, 8, 0)),
	}
	for _, info := range List() {
		if !slices.Equal(entries(named(info.Name+":9")), entries(functions[info.Name])) {
			t.Errorf("%s differs from its function", info.Name)
		}
	}
}

// The checksums pin the matrices whose values are computed, since published
// figures and other packages' tests depend on them.
func TestSameBitsOnEveryPlatformAndThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for spec, want := range map[string]uint32{
		"anisotropic3d:19": 0xe6658ce9,
		"band:7000":        0xa856653f,
		"convection3d:19":  0x65fbacd3,
		"diffusion3d:19":   0xf4a335e6,
		"elasticity3d:13":  0x7b776b2f,
		"mesh:7000":        0xc4664150,
		"powerlaw:7000":    0x4e91a681,
		"random:7000":      0x4dfe71cc,
	} {
		for _, threads := range []int{1, 3} {
			runtime.GOMAXPROCS(threads)
			var data []byte
			for e := range named(spec).All() {
				data = binary.LittleEndian.AppendUint64(data, uint64(e.Row)<<32|uint64(e.Col))
				data = binary.LittleEndian.AppendUint64(data, math.Float64bits(e.Value))
			}
			if got := crc32.ChecksumIEEE(data); got != want {
				t.Errorf("%s on %d threads has checksum %#08x, want %#08x", spec, threads, got, want)
			}
		}
	}
}

func TestIsName(t *testing.T) {
	for spec, want := range map[string]bool{
		"poisson3d:100": true, "poisson3d": true, "mesh:x": true, " Poisson3D : 4": true,
		"": false, ":3": false, "mesh.mtx": false, "./mesh:3": false, `C:\mesh.mtx`: false, "-": false,
	} {
		if IsName(spec) != want {
			t.Errorf("IsName(%q) = %t", spec, !want)
		}
	}
}

func TestCaseAndSpacesDoNotMatter(t *testing.T) {
	if !slices.Equal(entries(named(" Poisson3D: 4\n")), entries(named("poisson3d:4"))) {
		t.Error("the matrices differ")
	}
}

func TestBadSpecs(t *testing.T) {
	for _, c := range []struct {
		spec  string
		kind  error
		cause string
	}{
		{"", basalt.ErrInvalid, "unknown matrix"},
		{"poison3d:4", basalt.ErrInvalid, `"poison3d"; the names are poisson2d, poisson3d`},
		{"poisson3d", basalt.ErrInvalid, "size is missing"},
		{"poisson3d:", basalt.ErrInvalid, "size is missing"},
		{"mesh:ten", basalt.ErrInvalid, "not a whole number"},
		{"mesh:1e6", basalt.ErrInvalid, "not a whole number"},
		{"mesh:4:4", basalt.ErrInvalid, "not a whole number"},
		{"mesh:-99999999999999999999", basalt.ErrInvalid, "negative"},
		{"elasticity3d:1", basalt.ErrInvalid, "at least 2"},
		{"mesh:99999999999999999999", basalt.ErrTooLarge, "limit"},
		{"poisson3d:1291", basalt.ErrTooLarge, "rows"},
		{"poisson3d:4194304", basalt.ErrTooLarge, "rows"}, // the cube wraps to 0
		{"poisson3d:675", basalt.ErrTooLarge, "entries"},
		{"frank:46341", basalt.ErrTooLarge, "entries"},
		{"frank:2147483647", basalt.ErrTooLarge, "entries"},
		{"mesh:2147483647", basalt.ErrTooLarge, "entries"},
		{"powerlaw:200000000", basalt.ErrTooLarge, "entries"},
	} {
		m, err := Named[float64](c.spec)
		if m != nil || !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%q: got %v, want %q and %q", c.spec, err, c.kind, c.cause)
		}
	}
}

func TestExtremeSizes(t *testing.T) {
	defer hostmem.SetLimit(hostmem.SetLimit(1))
	for _, info := range List() {
		for _, n := range []int{-1, math.MinInt} {
			if _, err := Named[float32](fmt.Sprint(info.Name, ":", n)); !errors.Is(err, basalt.ErrInvalid) {
				t.Errorf("%s:%d: %v", info.Name, n, err)
			}
		}
		for _, n := range []int{math.MaxInt32, math.MaxInt} {
			if _, err := Named[float32](fmt.Sprint(info.Name, ":", n)); !errors.Is(err, basalt.ErrTooLarge) && !errors.Is(err, basalt.ErrOutOfMemory) {
				t.Errorf("%s:%d: %v", info.Name, n, err)
			}
		}
	}
}

func TestOutOfMemoryComesBeforeAllocation(t *testing.T) {
	defer hostmem.SetLimit(hostmem.SetLimit(64 << 20))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, spec := range []string{"poisson3d:200", "elasticity3d:50", "mesh:1000000", "powerlaw:1000000", "frank:5000"} {
		if _, err := Named[float64](spec); !errors.Is(err, basalt.ErrOutOfMemory) {
			t.Errorf("%s: %v", spec, err)
		}
	}
	if _, err := RigidBodyModes[float64](basalt.CPU(), 200); !errors.Is(err, basalt.ErrOutOfMemory) {
		t.Errorf("RigidBodyModes: %v", err)
	}
	if _, err := Poisson3DEigenvalues(500); !errors.Is(err, basalt.ErrOutOfMemory) {
		t.Errorf("Poisson3DEigenvalues: %v", err)
	}
	runtime.ReadMemStats(&after)
	if bytes := after.TotalAlloc - before.TotalAlloc; bytes > 4<<20 {
		t.Errorf("the refused calls allocated %d bytes", bytes)
	}
}

func BenchmarkNamed(b *testing.B) {
	for _, spec := range []string{"poisson3d:256", "diffusion3d:256", "elasticity3d:64", "mesh:4000000", "powerlaw:4000000"} {
		b.Run(spec, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				named(spec)
			}
		})
	}
}
