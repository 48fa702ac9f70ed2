package decide

import (
	"fmt"

	"github.com/wicket/wicket/internal/base/effect"
)

// Declaration is what a harness says that a call of one of its own tools does.
type Declaration struct {
	// Reads, Writes and Deletes hold paths. A folder stands for all that is in it.
	Reads, Writes, Deletes []string
	// Fetches holds URLs.
	Fetches []string
	// Sends completes "the call …", as in "sends mail". It is empty for a call that reaches no person.
	Sends string
}

func (d *Declaration) isEmpty() bool {
	return d == nil || len(d.Reads)+len(d.Writes)+len(d.Deletes)+len(d.Fetches) == 0 && d.Sends == ""
}

var declaringTool = tool{class: declares}

// toolOf returns how a call's tool is judged.
func toolOf(call Call) *tool {
	known := lookupTool(call.Tool)
	if known.class == external && !call.Declared.isEmpty() {
		return &declaringTool
	}
	return known
}

func (j *judge) addDeclared() error {
	d := j.call.Declared
	for _, list := range [...]struct {
		kind  effect.Kind
		names []string
	}{{effect.Read, d.Reads}, {effect.Write, d.Writes}, {effect.Delete, d.Deletes}} {
		for _, name := range list.names {
			if name == "" {
				return fmt.Errorf("%s declares an empty path", j.call.Tool)
			}
			first := len(j.effects)
			j.addFile(list.kind, name)
			// The tool may or may not take "~" for the home folder.
			if name[0] == '~' {
				j.addFile(list.kind, "./"+name)
			}
			for _, e := range j.effects[first:] {
				e.Path.Recursive = list.kind == effect.Delete
				if e.Path.IsDir {
					e.Path.Tree = &effect.Tree{OpensLinks: list.kind != effect.Delete}
				}
			}
		}
	}
	for _, address := range d.Fetches {
		j.addFetch(address)
	}
	return nil
}

// fetches reports whether WebFetch rules are about the hosts of the call.
func (j *judge) fetches() bool { return j.tool.class == fetches || j.tool.class == declares }

// edits reports whether an effect is a change that a file tool makes.
func (j *judge) edits(e *effect.Effect) bool {
	return j.tool.class == editsFile || e.Kind != effect.Read && (j.tool.class == declares || j.tool.files.savesIn != "")
}
