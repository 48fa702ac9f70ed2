package confine

import (
	"fmt"
	"os"
	"path"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/sandbox/cache"
	"github.com/wicket/wicket/internal/sandbox/plan"
)

// caches are the layers that one run has in the store of caches.
type caches struct {
	plan   *plan.Plan
	run    *cache.Run
	layers []cache.Layer
	// keeps is false for a run that cannot change the project. It must not change what the project's later runs execute either.
	keeps bool
}

// begin returns no layers where there is no store. The caches then end with the run, and the first process says so.
func (c *caches) begin(p *plan.Plan) (layers []Layer) {
	var folders []string
	for _, e := range p.Entries {
		if e.IsCache {
			folders = append(folders, e.Path)
		}
	}
	if len(folders) == 0 || system.InSandbox() {
		return nil
	}
	project := disk.Real(disk.OS{}, p.Places.Project)
	c.plan, c.keeps = p, p.AccessTo(project) == plan.Writable
	c.run, c.layers, _ = cache.Begin(p.Places.State, project, folders)
	for _, layer := range c.layers {
		layers = append(layers, Layer(layer))
	}
	return layers
}

// end is for when no process of the command is left. It returns what the person should know.
func (c *caches) end() (notes []string) {
	if c.run == nil {
		return nil
	}
	notes = c.installed()
	if !c.keeps {
		c.run.Discard()
		return notes
	}
	return append(notes, c.run.Keep(cache.DefaultLimits)...)
}

// installed names the programs that the command has put into a cache, which the person would look for outside.
func (c *caches) installed() (notes []string) {
	fate := "only for this project's sandboxes"
	if !c.keeps {
		fate = "only for this run"
	}
	for _, folder := range c.plan.ProgramFolders {
		for _, layer := range c.layers {
			rest, beneath := disk.Beneath(layer.Folder, folder)
			entries, _ := os.ReadDir(path.Join(layer.Upper, rest)) // there rarely is one
			for _, entry := range entries[:min(len(entries), maxOfAKind)] {
				if beneath && entry.Type().IsRegular() {
					notes = append(notes, fmt.Sprintf("%s is installed %s; to have it elsewhere too, install it outside the sandbox",
						c.plan.Short(path.Join(folder, entry.Name())), fate))
				}
			}
		}
	}
	return notes
}
