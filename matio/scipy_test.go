package matio

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/testenv/scipy"
)

// asPairs makes a Python expression give the real and imaginary parts of an array's elements.
func asPairs(array string) string {
	return fmt.Sprintf("np.ascontiguousarray(%s, complex).view(float)", array)
}

const scipyIO = "__import__('scipy.io').io"

func TestReadingWhatSciPyWrites(t *testing.T) {
	onlyInFullRun(t)
	const a = "(np.arange(24).reshape(4, 6) % 5 * 1.25)"
	dir, saved := t.TempDir(), map[string]string{} // the expression that writes a file and gives its elements
	save := func(statement, array string) {
		path := filepath.Join(dir, fmt.Sprint(len(saved)))
		saved[path] = fmt.Sprintf("(lambda f, a: [%s, f.close(), %s][2])(open(%q, 'wb'), %s)", statement, asPairs("a"), path, array)
	}
	for _, dtype := range []string{"?", "i1", "u1", "<i2", ">u2", ">i4", "<u4", ">i8", "<u8", "<f2", ">f2", ">f4", "<f8", ">f8"} {
		save("np.save(f, a)", fmt.Sprintf("%s.astype('%s')", a, dtype))
	}
	for _, array := range []string{a + ".T", a + ".reshape(2, 3, 4).T", a + "[1]", "np.float64(3)", "(" + a + " * (1-2j)).astype('>c8')", a + " * 1j"} {
		save("np.save(f, a)", array)
	}
	for _, statement := range []string{
		"np.lib.format.write_array(f, a, (2, 0))", "np.lib.format.write_array(f, a, (3, 0))", "np.savez(f, a)", "np.savez_compressed(f, b=a)",
		"np.savetxt(f, a)", "np.savetxt(f, a, '%g', ',', header='a,b')", "np.savetxt(f, a, '%8.2f', '\\t', header='b', comments='')",
		"save_npz(f, bsr_array(a, blocksize=(2, 3)))", scipyIO + ".mmwrite(f, a)", scipyIO + ".mmwrite(f, coo_array(a))",
		"save_npz(f, (lambda m: csr_array((m.data, m.indices.astype('i8'), m.indptr.astype('i8'))))(csr_array(a)))",
	} {
		save(statement, a)
	}
	save("np.savetxt(f, a)", a+" * (1-2j)")
	for _, format := range []string{"csr", "csc", "coo", "bsr", "dia"} {
		save(fmt.Sprintf("save_npz(f, %s_array(a))", format), a+" * (1-2j)")
		save(fmt.Sprintf("save_npz(f, %s_matrix(a), compressed=False)", format), a+".T.astype('f4')")
	}
	save("save_npz(f, coo_array(a))", a+"[1]")
	save("save_npz(f, csr_array(a))", a+"[1]")
	for _, array := range []string{a + " / -3", a + " * -1e-120", a + ".astype('i4')"} {
		save(scipyIO+".hb_write(f.name, csc_array(a))", array)
	}
	values := scipy.Evaluate(t, "scipy.sparse", map[string][]float64{}, slices.Collect(maps.Values(saved)))
	for path, expression := range saved {
		got := fromFile("read", path, nil, target{tensorForm, elem.Complex128, host})
		if got.err != nil || !slices.Equal(elem.FromBytes[float64](got.val), values[expression]) {
			t.Errorf("%s: %v", expression, got.err)
		}
	}
}

func TestSciPyReadsWhatIsWritten(t *testing.T) {
	onlyInFullRun(t)
	dir, wanted := t.TempDir(), map[string][]float64{}
	for kind := range elem.KindCount {
		text := general + "2 3 4\n2 3 4\n1 2 7\n2 1 100\n2 3 1\n"
		if c := codecOf(kind); c.parts == 2 {
			text = hermitian + "2 2 2\n1 1 0.5 0\n2 1 -1.25 3e10\n"
		} else if c.class == floating {
			text = skew + "3 3 2\n2 1 0.375\n3 1 -1e10\n"
		}
		for _, form := range []form{cooForm, denseForm} {
			m := must(decodeText(kind, text, form, nil))
			want := make([]byte, 16*m.rows*m.cols)
			codecOf(elem.Complex128).cast(want, must(decodeText(kind, text, tensorForm, nil)).val, m.codec)
			for name, load := range map[string]string{
				"a.mtx.gz": "csr_array(" + scipyIO + ".mmread(f)).toarray().astype(t)", "half.mtx": "csr_array(" + scipyIO + ".mmread(f)).toarray().astype(t)",
				"a.npy": "np.load(f)", "a.npz": "load_npz(f).toarray()",
				"a.txt": "np.loadtxt(f, t)", "a.csv": "np.loadtxt(f, t, delimiter=',')", "a.tsv": "np.loadtxt(f, t, delimiter='\\t')",
			} {
				path, opts, copied := filepath.Join(dir, fmt.Sprint(kind, form, name)), WriteOptions{}, *m
				if name == "half.mtx" {
					opts = WriteOptions{Symmetry: must(NewReader(strings.NewReader(text), nil)).header.Symmetry, Comment: "two\nlines"}
				}
				if err := toFile("write", path, &opts, copied.writeTo); err != nil {
					t.Fatal(err)
				}
				checked := fmt.Sprintf("(lambda a: a if a.dtype == t and a.shape == (%d, %d) else 0)(%s)", m.rows, m.cols, load)
				wanted[fmt.Sprintf("(lambda f, t: %s)(%q, %q)", asPairs(checked), path, kind)] = elem.FromBytes[float64](want)
			}
		}
	}
	values := scipy.Evaluate(t, "scipy.sparse", map[string][]float64{}, slices.Collect(maps.Keys(wanted)))
	for expression, want := range wanted {
		if got := values[expression]; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", expression, got, want)
		}
	}
}
