package main

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
)

// describer gathers a module's features.
type describer struct {
	*module
	speller
	features, exposing []string
	// sealed lists the public interfaces that have an unexported method.
	sealed []*types.TypeName
}

// describe returns a sorted line for each feature, and those of them that mention a hidden type.
func describe(m *module) (features, exposing []string) {
	d := &describer{module: m, speller: newSpeller(m)}
	for _, p := range m.public {
		d.add(p, "package %s", p.Name())
	}
	for _, object := range m.exported() {
		if name, ok := object.(*types.TypeName); ok && !name.IsAlias() && isSealed(name.Type()) {
			d.sealed = append(d.sealed, name)
		}
	}
	for _, object := range m.exported() {
		d.object(object)
	}
	for i := 0; i < len(d.exposed); i++ { // it grows
		d.members(d.exposed[i], d.exposed[i].Type())
	}
	slices.Sort(d.features)
	slices.Sort(d.exposing)
	return d.features, d.exposing
}

// add records a line, whose arguments were spelled since the last.
func (d *describer) add(p *types.Package, format string, args ...any) {
	line := d.nameOf(p) + ": " + fmt.Sprintf(format, args...)
	d.features = append(d.features, line)
	if d.metHidden {
		d.exposing, d.metHidden = append(d.exposing, line), false
	}
}

func (d *describer) object(object types.Object) {
	p, name := object.Pkg(), object.Name()
	switch o := object.(type) {
	case *types.Const:
		d.add(p, "const %s %s = %s", name, d.spell(o.Type()), o.Val().ExactString())
	case *types.Var:
		d.add(p, "var %s %s", name, d.spell(o.Type()))
	case *types.Func:
		d.add(p, "func %s%s%s", name, d.typeParameters(o.Signature().TypeParams()), d.signature(o.Signature()))
	case *types.TypeName:
		t := types.Unalias(o.Type())
		name += d.typeParameters(typeParametersOf(o.Type()))
		if named, ok := t.(*types.Named); o.IsAlias() && (!ok || d.aliases[named.Obj()] != o) {
			d.add(p, "type %s = %s", name, d.spell(t))
			return
		}
		d.add(p, "type %s %s", name, d.definition(t))
		d.members(o, t)
	}
}

// definition leaves out what members records, unless an addition to it would break users.
func (d *describer) definition(t types.Type) string {
	switch u := t.Underlying().(type) {
	case *types.Struct:
		return "struct"
	case *types.Interface:
		if isSealed(u) {
			return "interface, sealed"
		}
	}
	return d.spell(t.Underlying())
}

// members records what users can do with a value of type t, which goes by the given name.
func (d *describer) members(name *types.TypeName, t types.Type) {
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array:
		if types.Comparable(t) {
			d.add(name.Pkg(), "type %s is comparable", name.Name())
		}
	}
	for _, f := range fieldsOf(t) {
		var notes string
		if f.Embedded() {
			notes += ", embedded"
		}
		if f.promoted {
			notes += ", promoted"
		}
		if tag, ok := f.tag.Lookup("json"); ok {
			notes += fmt.Sprintf(", json %q", tag)
		}
		d.add(name.Pkg(), "field %s.%s %s%s", name.Name(), f.Name(), d.spell(f.Type()), notes)
	}
	if types.IsInterface(t) && !isSealed(t) && !isHidden(name) {
		return // its definition has them all
	}
	ofValue, ofPointer := types.NewMethodSet(t), types.NewMethodSet(types.NewPointer(t))
	methods := ofPointer
	if types.IsInterface(t) {
		methods = ofValue
	}
	for m := range methods.Methods() {
		if o := m.Obj(); o.Exported() {
			star := "*"
			if ofValue.Lookup(o.Pkg(), o.Name()) != nil {
				star = ""
			}
			d.add(name.Pkg(), "method (%s%s) %s%s", star, name.Name(), o.Name(), d.signature(m.Type().(*types.Signature)))
		}
	}
	// No other line shows that a type has the unexported methods of a sealed interface.
	for _, seal := range d.sealed {
		if seal != name && hasMethodsOf(ofValue, seal) {
			d.add(name.Pkg(), "type %s implements %s", name.Name(), d.qualified(seal))
		} else if hasMethodsOf(ofPointer, seal) {
			d.add(name.Pkg(), "type *%s implements %s", name.Name(), d.qualified(seal))
		}
	}
}

func isSealed(t types.Type) bool {
	i, ok := t.Underlying().(*types.Interface)
	return ok && slices.ContainsFunc(slices.Collect(i.Methods()), func(m *types.Func) bool { return !m.Exported() })
}

// hasMethodsOf goes by names, since the interface and the type may both be generic.
func hasMethodsOf(set *types.MethodSet, seal *types.TypeName) bool {
	for m := range seal.Type().Underlying().(*types.Interface).Methods() {
		if set.Lookup(m.Pkg(), m.Name()) == nil {
			return false
		}
	}
	return true
}

type field struct {
	*types.Var
	tag reflect.StructTag
	// promoted fields cannot be set in a literal.
	promoted bool
}

// fieldsOf returns the exported fields that a selector reaches, through embedded structs too.
func fieldsOf(t types.Type) (fields []field) {
	seen := map[types.Type]bool{}
	for queue := []types.Type{t}; len(queue) > 0; queue = queue[1:] {
		holder := queue[0].Underlying()
		if pointer, ok := holder.(*types.Pointer); ok {
			holder = pointer.Elem().Underlying()
		}
		s, ok := holder.(*types.Struct)
		if !ok || seen[s] {
			continue
		}
		seen[s] = true
		for i := range s.NumFields() {
			f := s.Field(i)
			if f.Embedded() {
				queue = append(queue, f.Type())
			}
			if reached, path, _ := types.LookupFieldOrMethod(t, true, nil, f.Name()); f.Exported() && reached == f {
				fields = append(fields, field{f, reflect.StructTag(s.Tag(i)), len(path) > 1})
			}
		}
	}
	return fields
}
