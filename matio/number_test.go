package matio

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/basalt-go/basalt/internal/elem"
)

// checkRounding requires round to agree with strconv or decline, and reports whether it answered.
func checkRounding[F elem.Float](t rapid.TB, word string) bool {
	n, ok := scanWord(word)
	if !ok {
		t.Fatalf("%s is not scanned", word)
	}
	got, answered := round[F](powersOfTen(), n.decimal)
	want, err := strconv.ParseFloat(word, 8*elem.Size[F]())
	if answered && (err != nil || math.Float64bits(float64(got)) != math.Float64bits(want)) {
		t.Fatalf("%s as %s: got %v, want %v, %v", word, elem.Name[F](), got, want, err)
	}
	return answered
}

func TestRoundingAgreesWithStrconv(t *testing.T) {
	words := rapid.StringMatching(`[+-]?([0-9]{1,24}\.?|0{0,3}[0-9]{0,9}\.0{0,9}[0-9]{1,24})([eE][+-]?[0-3]?[0-9]{1,2})?`)
	rapid.Check(t, func(t *rapid.T) {
		for _, word := range rapid.SliceOfN(words, 100, 100).Draw(t, "words") {
			checkRounding[float64](t, word)
			checkRounding[float32](t, word)
		}
	})
}

// Decimals next to the midpoint of two floats are where rounding goes wrong.
func TestRoundingNearMidpoints(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	nearMidpoint := func(x, y float64) string {
		sum := new(big.Float).SetPrec(80).Add(big.NewFloat(x), big.NewFloat(y))
		return sum.SetMantExp(sum, -1).Text('e', 6+rng.IntN(20))
	}
	for range 30_000 {
		x := math.Float64frombits(rng.Uint64N(math.Float64bits(math.MaxFloat64)))
		checkRounding[float64](t, nearMidpoint(x, math.Nextafter(x, math.Inf(1))))
		y := math.Float32frombits(rng.Uint32N(math.Float32bits(math.MaxFloat32)))
		checkRounding[float32](t, nearMidpoint(float64(y), float64(math.Nextafter32(y, math.MaxFloat32))))
	}
}

func TestRoundingRarelyDeclines(t *testing.T) {
	const samples = 100_000
	rng, declined := rand.New(rand.NewPCG(3, 4)), 0
	for range samples {
		if !checkRounding[float64](t, fmt.Sprintf("%de%d", rng.Uint64()>>rng.IntN(60), rng.IntN(560)-280)) {
			declined++
		}
	}
	if declined > samples/200 {
		t.Errorf("declined %d of %d", declined, samples)
	}
}

func readValue(kind elem.Kind, word string) (string, error) {
	x, err := decodeText(kind, array+"1 1\n"+word, vectorForm, nil)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(x.show(x.at(0))), nil
}

func TestValuesAtTheEdgesOfTypes(t *testing.T) {
	const refused = ""
	for _, c := range []struct {
		kind       elem.Kind
		word, want string
	}{
		{elem.Float64, "-0", "-0"},
		{elem.Float64, "9007199254740993", "9.007199254740992e+15"},
		{elem.Float64, "9007199254740993.0000000000000000001", "9.007199254740994e+15"},
		{elem.Float64, "0.99999999999999999", "1"},
		{elem.Float64, "2.2250738585072011e-308", "2.225073858507201e-308"},
		{elem.Float64, "4.9D-324", "5e-324"},
		{elem.Float64, "1e-99999999999999999999", "0"},
		{elem.Float64, "0.1234-100", "1.234e-101"},
		{elem.Float64, "1.7976931348623157e308", "1.7976931348623157e+308"},
		{elem.Float64, "1.7976931348623159e308", refused},
		{elem.Float64, "1e18446744073709551616", refused},
		{elem.Float32, "1.00000005960464477539062500001", "1.0000001"}, // 1 if rounded through float64
		{elem.Float32, "3.4028235e38", "3.4028235e+38"},
		{elem.Float32, "3.4028236e38", refused},
		{elem.Complex64, "-1e39", refused},
		{elem.Int8, "-128", "-128"},
		{elem.Int8, "128", refused},
		{elem.Int8, "-129", refused},
		{elem.Uint8, "-0", "0"},
		{elem.Uint8, "-1", refused},
		{elem.Int64, "1.250000000000000000000000e+02", "125"},
		{elem.Int64, "0.75", refused},
		{elem.Int64, "1.00000000000000000000000001", refused},
		{elem.Int64, "9007199254740993", "9007199254740993"},
		{elem.Int64, "-9223372036854775808", "-9223372036854775808"},
		{elem.Int64, "9223372036854775808", refused},
		{elem.Uint64, "18446744073709551615.0", "18446744073709551615"},
		{elem.Uint64, "18446744073709551616", refused},
		{elem.Uint64, "2e19", refused},
	} {
		got, err := readValue(c.kind, c.word)
		if c.want == refused {
			wantError(t, err, errors.ErrUnsupported, "line 3", c.word)
		} else if got != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.word, got, err, c.want)
		}
	}
}

func TestSkewImagesMustFit(t *testing.T) {
	_, err := decodeText(elem.Uint8, skew+"2 2 1\n2 1 3\n", cooForm, nil)
	wantError(t, err, errors.ErrUnsupported, "line 3", "uint8 cannot hold the negative of 3")
	_, err = decodeText(elem.Int8, skew+"2 2 2\n2 1 127\n2 1 -128\n", cooForm, nil)
	wantError(t, err, errors.ErrUnsupported, "line 4", "int8 cannot hold the negative of -128")
}
