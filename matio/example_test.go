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
