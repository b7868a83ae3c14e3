package main

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// speller writes types without the names of parameters, and with $0, $1, … for type parameters.
type speller struct {
	module *module
	// aliases has the public name of each hidden type that has one.
	aliases map[*types.TypeName]*types.TypeName
	// exposed lists the hidden types met so far. Users reach their members all the same.
	exposed   []*types.TypeName
	metHidden bool
}

func newSpeller(m *module) speller {
	aliases := map[*types.TypeName]*types.TypeName{}
	for _, object := range m.exported() {
		name, isType := object.(*types.TypeName)
		named, isNamed := types.Unalias(object.Type()).(*types.Named)
		if isType && isNamed && isHidden(named.Obj()) && aliases[named.Obj()] == nil &&
			typeParametersOf(name.Type()).Len() == named.TypeArgs().Len() {
			aliases[named.Obj()] = name
		}
	}
	return speller{module: m, aliases: aliases}
}

// isHidden reports whether users cannot write a type's own name.
func isHidden(name *types.TypeName) bool {
	return name.Pkg() != nil && (!name.Exported() || isInternal(name.Pkg().Path()))
}

func typeParametersOf(t types.Type) *types.TypeParamList {
	return t.(interface{ TypeParams() *types.TypeParamList }).TypeParams()
}

func (s *speller) qualified(name *types.TypeName) string {
	if name.Pkg() == nil {
		return name.Name()
	}
	return s.module.nameOf(name.Pkg()) + "." + name.Name()
}

func (s *speller) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].String() // uint8 for byte
	case *types.TypeParam:
		return fmt.Sprint("$", t.Index())
	case *types.Named:
		return s.named(t)
	case *types.Pointer:
		return "*" + s.spell(t.Elem())
	case *types.Slice:
		return "[]" + s.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), s.spell(t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", s.spell(t.Key()), s.spell(t.Elem()))
	case *types.Chan:
		return [...]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + s.spell(t.Elem())
	case *types.Signature:
		return "func" + s.signature(t)
	case *types.Struct:
		return "struct{" + joined(t.NumFields(), "; ", func(i int) string {
			return strings.TrimSpace(t.Field(i).Name() + " " + s.spell(t.Field(i).Type()) + " " + t.Tag(i))
		}) + "}"
	case *types.Union:
		return joined(t.Len(), " | ", func(i int) string {
			if t.Term(i).Tilde() {
				return "~" + s.spell(t.Term(i).Type())
			}
			return s.spell(t.Term(i).Type())
		})
	case *types.Interface:
		return s.literalInterface(t)
	}
	panic(fmt.Sprintf("no spelling for %T", t))
}

func (s *speller) named(t *types.Named) string {
	name := t.Obj()
	if alias := s.aliases[name]; alias != nil {
		name = alias
	} else if isHidden(name) {
		s.metHidden = true
		if i, ok := t.Underlying().(*types.Interface); ok && !i.IsMethodSet() {
			return s.spell(i) // a constraint is no more than its set of types
		}
		if !slices.Contains(s.exposed, name) {
			s.exposed = append(s.exposed, name)
		}
	}
	if args := t.TypeArgs(); args.Len() > 0 {
		return s.qualified(name) + "[" + joined(args.Len(), ", ", func(i int) string { return s.spell(args.At(i)) }) + "]"
	}
	return s.qualified(name)
}

// literalInterface lists the constraints on types and then all methods, embedded or not.
func (s *speller) literalInterface(t *types.Interface) string {
	var parts []string
	for embedded := range t.EmbeddedTypes() {
		if i, ok := embedded.Underlying().(*types.Interface); !ok || !i.IsMethodSet() {
			parts = append(parts, s.spell(embedded))
		}
	}
	if len(parts) == 1 && t.NumMethods() == 0 {
		return parts[0]
	}
	for m := range t.Methods() {
		parts = append(parts, m.Name()+s.signature(m.Signature()))
	}
	if len(parts) == 0 {
		return "any"
	}
	return "interface{" + strings.Join(parts, "; ") + "}"
}

func (s *speller) signature(f *types.Signature) string {
	in, out := f.Params(), f.Results()
	parameters := joined(in.Len(), ", ", func(i int) string {
		if f.Variadic() && i == in.Len()-1 {
			return "..." + s.spell(in.At(i).Type().(*types.Slice).Elem())
		}
		return s.spell(in.At(i).Type())
	})
	results := joined(out.Len(), ", ", func(i int) string { return s.spell(out.At(i).Type()) })
	if out.Len() > 1 {
		results = "(" + results + ")"
	}
	return strings.TrimSpace("(" + parameters + ") " + results)
}

func (s *speller) typeParameters(list *types.TypeParamList) string {
	if list.Len() == 0 {
		return ""
	}
	return "[" + joined(list.Len(), ", ", func(i int) string { return s.spell(list.At(i)) + " " + s.spell(list.At(i).Constraint()) }) + "]"
}

func joined(count int, separator string, part func(int) string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = part(i)
	}
	return strings.Join(parts, separator)
}
