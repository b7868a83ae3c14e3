package gonumx_test

import (
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/testblas"
)

// TestGonumsSuite runs every test that testblas has for float64.
func TestGonumsSuite(t *testing.T) {
	for _, each := range implementations() {
		t.Run(each.name, func(t *testing.T) { runSuite(t, each.double) })
	}
}

func runSuite(t *testing.T, impl blas.Float64) {
	testblas.DasumTest(t, impl)
	testblas.DaxpyTest(t, impl)
	testblas.DcopyTest(t, impl)
	testblas.DdotTest(t, impl)
	testblas.Dnrm2Test(t, impl)
	testblas.DrotTest(t, impl)
	testblas.DrotgTest(t, impl, false)
	testblas.DrotmTest(t, impl)
	testblas.DrotmgTest(t, impl)
	testblas.DscalTest(t, impl)
	testblas.DswapTest(t, impl)
	testblas.IdamaxTest(t, impl)

	testblas.DgbmvTest(t, impl)
	testblas.DgemvTest(t, impl)
	testblas.DgerTest(t, impl)
	testblas.DsbmvTest(t, impl)
	testblas.DspmvTest(t, impl)
	testblas.DsprTest(t, impl)
	testblas.Dspr2Test(t, impl)
	testblas.DsymvTest(t, impl)
	testblas.DsyrTest(t, impl)
	testblas.Dsyr2Test(t, impl)
	testblas.DtbmvTest(t, impl)
	testblas.DtbsvTest(t, impl)
	testblas.DtpmvTest(t, impl)
	testblas.DtpsvTest(t, impl)
	testblas.DtrmvTest(t, impl)
	testblas.DtrsvTest(t, impl)
	testblas.DtxmvTest(t, impl)

	testblas.TestDgemm(t, impl)
	testblas.DsymmTest(t, impl)
	testblas.DsyrkTest(t, impl)
	testblas.Dsyr2kTest(t, impl)
	testblas.DtrmmTest(t, impl)
	testblas.DtrsmTest(t, impl)
}
