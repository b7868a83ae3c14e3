package matio_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/matio"
)

func ExampleRead() {
	const file = `%%MatrixMarket matrix coordinate real symmetric
2 2 2
1 1 4
2 1 -1.5
`
	m, err := matio.Read[float64](strings.NewReader(file), nil)
	if err != nil {
		log.Fatal(err)
	}
	for e := range m.All() {
		fmt.Println(e.Row, e.Col, e.Value)
	}
	// Output:
	// 0 0 4
	// 1 0 -1.5
	// 0 1 -1.5
}

func ExampleNewReader() {
	const file = `%%MatrixMarket matrix array complex general
2 1
1 0
0 -1
`
	r, err := matio.NewReader(strings.NewReader(file), nil)
	if err != nil {
		log.Fatal(err)
	}
	if r.Header().Complex {
		fmt.Println(matio.DecodeVector[complex128](r))
	} else {
		fmt.Println(matio.DecodeVector[float64](r))
	}
	// Output: [(1+0i) (0-1i)] <nil>
}

func ExampleWrite() {
	m, err := basalt.COOOf(2, 3, []int{0, 1}, []int{2, 0}, []float64{0.1, -2})
	if err != nil {
		log.Fatal(err)
	}
	if err := matio.Write(os.Stdout, m, nil); err != nil {
		log.Fatal(err)
	}
	// Output:
	// %%MatrixMarket matrix coordinate real general
	// 2 3 2
	// 1 3 0.1
	// 2 1 -2
}

func ExampleReadDense() {
	const saved = "left;right\r\n1,5;-2\r\n0,25;1e3\r\n" // by a spreadsheet with decimal commas
	a, err := matio.ReadDense[float64](basalt.CPU(), strings.NewReader(saved), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(a.ToSlice())
	// Output: [1.5 -2 0.25 1000] <nil>
}

func ExampleReadOptions() {
	const saved = "0,1\n2.5,4.0\n" // by pandas, or by hand?
	_, err := matio.ReadVector[float64](strings.NewReader(saved), nil)
	fmt.Println(err)
	fmt.Println(matio.ReadVector[float64](strings.NewReader(saved), &matio.ReadOptions{HeaderRow: matio.Present}))
	// Output:
	// matio.ReadVector: line 1: "0,1" may be a row of numbers, or the names that pandas gives to columns; set ReadOptions.HeaderRow to present or absent
	// [2.5 4] <nil>
}

func ExampleConvert() {
	const file = `%%MatrixMarket matrix coordinate integer symmetric
2 2 2
1 1 4
2 1 -1
`
	src, err := matio.NewReader(strings.NewReader(file), nil)
	if err != nil {
		log.Fatal(err)
	}
	if err := matio.Convert(os.Stdout, src, &matio.WriteOptions{Format: matio.CSV}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 4,-1
	// -1,0
}
