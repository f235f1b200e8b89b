package tmpl

import (
	"reflect"
	"slices"
)

// order finds the lists of keys and values whose order would be random for real, and that nothing sorts.
type order struct {
	// unsorted holds the function that made each list, by the list's address. kept stops addresses from being reused.
	unsorted map[uintptr]string
	kept     []reflect.Value
}

var (
	unordered  = setOf(`keys values`)
	orderBlind = setOf(`sortAlpha len has mustHas empty`)
	keepsOrder = setOf(`uniq mustUniq compact mustCompact without mustWithout toStrings concat append mustAppend prepend mustPrepend default`)
)

func (o *order) watch(name string, next call) call {
	return func(args []reflect.Value) []reflect.Value {
		maker := ""
		if unordered[name] {
			maker = name
		}
		for _, list := range listsAmong(args) {
			if from := o.unsorted[list.Pointer()]; from != "" && !unordered[name] {
				maker = from
				delete(o.unsorted, list.Pointer())
			}
		}
		results := next(args)
		if list := concrete(results[0]); maker != "" && !orderBlind[name] && count(list) > 1 {
			if o.unsorted == nil {
				o.unsorted = map[uintptr]string{}
			}
			o.unsorted[list.Pointer()], o.kept = maker, append(o.kept, list)
		}
		return results
	}
}

// listsAmong includes the lists that are variadic arguments.
func listsAmong(args []reflect.Value) (lists []reflect.Value) {
	for _, arg := range args {
		if arg.Kind() == reflect.Slice && arg.Type().Elem().Kind() == reflect.Interface {
			for i := range arg.Len() {
				lists = append(lists, concrete(arg.Index(i)))
			}
		}
		lists = append(lists, concrete(arg))
	}
	return slices.DeleteFunc(lists, func(v reflect.Value) bool { return v.Kind() != reflect.Slice })
}
