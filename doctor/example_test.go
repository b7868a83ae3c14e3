package doctor_test

import (
	"context"
	"fmt"
	"log"

	"github.com/basalt-go/basalt/doctor"
)

// A program can check at its start that a back end works, and log what to do if not.
func ExampleExamine() {
	report, err := doctor.Examine(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range report.Findings {
		if finding.Severity == doctor.Error {
			log.Printf("%s: %s", finding.Problem, finding.Remedy)
		}
	}
	for _, backend := range report.Backends {
		if backend.Name == "cpu" {
			fmt.Println(backend.Name, backend.Status)
		}
	}
	// Output: cpu passed
}
