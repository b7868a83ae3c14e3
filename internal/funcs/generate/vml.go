package main

import (
	"bytes"
	"fmt"
	"go/format"
	"log"
	"slices"
	"strings"

	"github.com/basalt-go/basalt/internal/funcs"
)

var (
	// handWritten rows have arguments or checks of their own.
	handWritten = []string{"Clamp", "LeakyReLU", "Select"}
	// scalarFirst rows take a scalar on either side.
	scalarFirst = []string{"Add", "Sub", "Mul", "Div", "Pow", "Max", "Min"}
)

// source is a Go file being written.
type source struct{ bytes.Buffer }

func (s *source) printf(format string, args ...any) { fmt.Fprintf(s, format, args...) }

// comment writes a doc comment, broken into lines.
func (s *source) comment(format string, args ...any) {
	const width = 84
	line := "\n//"
	for word := range strings.FieldsSeq(fmt.Sprintf(format, args...)) {
		if len([]rune(line+word)) > width {
			s.printf("%s", line)
			line = "\n//"
		}
		line += " " + word
	}
	s.printf("%s\n", line)
}

func (s *source) formatted() []byte {
	text, err := format.Source(s.Bytes())
	if err != nil {
		log.Fatal(err)
	}
	return text
}

func vmlFiles() map[string][]byte {
	var functions, methods, rows source
	functions.printf("%spackage vml\n\nimport \"github.com/basalt-go/basalt\"\n", header)
	methods.printf("%spackage vml\n", header)
	rows.printf("%spackage vml\n\nimport \"github.com/basalt-go/basalt/internal/funcs\"\n\nvar (\n", header)
	all := funcs.All()
	for _, f := range all {
		if slices.ContainsFunc(all, func(other *funcs.Func) bool { return other.OnComplex == f }) {
			continue
		}
		rows.printf("row%s = funcs.Named(%[1]q)\n", f.Name)
		if slices.Contains(handWritten, f.Name) {
			continue
		}
		for _, form := range formsOf(f) {
			form.writeFunction(&functions)
			form.writeMethod(&methods)
		}
	}
	rows.printf(")\n")
	return map[string][]byte{"functions.go": functions.formatted(), "expr_functions.go": methods.formatted(), "rows.go": rows.formatted()}
}

// form is a row with at most one input that is a scalar.
type form struct {
	*funcs.Func
	name   string
	scalar string // that input's name
}

func formsOf(f *funcs.Func) []form {
	forms := []form{{f, f.Name, ""}}
	inputs := forms[0].inputs()
	if len(f.In) == 2 && len(f.Out) == 1 && !slices.Contains(f.Out, funcs.Complex) {
		forms = append(forms, form{f, f.Name + "Scalar", inputs[1]})
	}
	if slices.Contains(scalarFirst, f.Name) {
		forms = append(forms, form{f, "Scalar" + f.Name, inputs[0]})
	}
	return forms
}

func (f form) inputs() []string { return f.OperandNames()[len(f.Out):] }

// doc returns what the form computes, with its inputs indexed by index.
func (f form) doc(index string) string {
	doc := f.Doc
	if f.scalar != "" {
		doc = strings.ReplaceAll(doc, f.scalar+"[i]", f.scalar)
	}
	return strings.ReplaceAll(doc, "[i]", index)
}

func (f form) accuracy() string {
	switch {
	case f.ULP == 0:
		return ""
	case f.Slack != nil:
		return fmt.Sprintf("On the cpu back end it is within %g ulp, or near the function's zeros within an absolute bound.", f.ULP)
	}
	return fmt.Sprintf("On the cpu back end it is within %g ulp.", f.ULP)
}

var elementTypes = map[funcs.Class]string{funcs.Real: "T", funcs.Complex: "C", funcs.Mask: "uint8", funcs.Exponent: "int32", funcs.Rounded: "int64"}

// joinParameters takes names and types in turns, and leaves out a type that the next repeats.
func joinParameters(list []string) string {
	var parameters []string
	for i := 0; i < len(list); i += 2 {
		if i+2 < len(list) && list[i+1] == list[i+3] {
			parameters = append(parameters, list[i])
		} else {
			parameters = append(parameters, list[i]+" "+list[i+1])
		}
	}
	return strings.Join(parameters, ", ")
}

func (f form) writeFunction(s *source) {
	classes := slices.Concat(f.Out, f.In)
	types, apply, note := "T basalt.Float", "apply[T]", ""
	switch {
	case f.OnComplex != nil:
		types = "T Number"
	case slices.Contains(classes, funcs.Complex) && slices.Contains(classes, funcs.Real):
		types, apply, note = "T basalt.Float, C basalt.Complex", "applyMixed[T, C]", "T and C have one precision."
	case slices.Contains(classes, funcs.Complex):
		types, apply = "C basalt.Complex", "apply[C]"
	}
	var parameters []string
	var arguments strings.Builder
	for i, name := range f.OperandNames() {
		if element := elementTypes[classes[i]]; name == f.scalar {
			parameters = append(parameters, name, element)
			fmt.Fprintf(&arguments, "setScalar(&args[%d], %s)\n", i, name)
		} else {
			parameters = append(parameters, name, "basalt.Array["+element+"]")
			fmt.Fprintf(&arguments, "setArray(&args[%d], %q, %[2]s)\n", i, name)
		}
	}
	s.comment("%s sets %s[i] to %s. %s %s", f.name, f.OperandNames()[0], f.doc("[i]"), note, f.accuracy())
	s.printf("func %s[%s](%s) error {\n", f.name, types, joinParameters(parameters))
	if f.scalar == "" && len(f.Out) == 1 && len(slices.Compact(slices.Clone(classes))) == 1 {
		s.printf("if appliedDirectly(row%s, %s) {\nreturn nil\n}\n", f.Name, strings.Join(f.OperandNames(), ", "))
	}
	s.printf("var args [%d]argument\n%s", len(classes), &arguments)
	s.printf("return %s(\"vml.%s\", row%s, args[:])\n}\n", apply, f.name, f.Name)
}

// writeMethod writes the method of Expr, if the form gives one real or one mask of a
// real first input, which is the receiver.
func (f form) writeMethod(s *source) {
	result, fits := map[funcs.Class]string{funcs.Real: "Expr[T]", funcs.Mask: "Cond[T]"}[f.Out[0]]
	if !fits || len(f.Out) > 1 || len(f.In) == 0 || f.In[0] != funcs.Real || f.scalar == f.inputs()[0] {
		return
	}
	var parameters []string
	receiver := f.inputs()[0]
	operands := receiver + ".node"
	for i, name := range f.inputs()[1:] {
		switch class := f.In[1+i]; {
		case name == f.scalar:
			parameters, operands = append(parameters, name, elementTypes[class]), operands+", constant("+name+")"
		case class == funcs.Real:
			parameters, operands = append(parameters, name, "Expr[T]"), operands+", "+name+".node"
		default:
			return
		}
	}
	s.comment("%s is [%[1]s] in an expression.", f.name)
	s.printf("func (%s Expr[T]) %s(%s) %s { return %[4]s{call[T](row%s, %s)} }\n", receiver, f.name, joinParameters(parameters), result, f.Name, operands)
}
