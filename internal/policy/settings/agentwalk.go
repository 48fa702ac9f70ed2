package settings

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// maxAgentEntries bounds the search of one folder of agents, which may link to a large tree.
const maxAgentEntries = 10_000

// agentWalk lists the Markdown files below a folder. It follows links, as the client does.
type agentWalk struct {
	files    []agentFile
	problems []Problem
	visited  []fs.FileInfo
	budget   int
}

func (w *agentWalk) visit(folder, pluginPrefix string) {
	info, err := os.Stat(folder)
	if isMissing(err) || err == nil && (!info.IsDir() || w.hasVisited(info)) {
		return
	}
	entries, err := os.ReadDir(folder)
	w.budget -= len(entries)
	if w.budget < 0 {
		err, entries = fmt.Errorf("its folder of agents has more than the limit of %d entries", maxAgentEntries), nil
	}
	if err != nil {
		w.problems = append(w.problems, unreadable(folder, err))
		return
	}
	w.visited = append(w.visited, info)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch {
		case !entry.IsDir() && filepath.Ext(path) == ".md":
			w.files = append(w.files, agentFile{path: path, pluginPrefix: pluginPrefix})
		case entry.Type().IsRegular() || entry.Name() == ".git":
		case pluginPrefix == "":
			w.visit(path, "")
		default:
			w.visit(path, pluginPrefix+entry.Name()+":")
		}
	}
}

func (w *agentWalk) hasVisited(folder fs.FileInfo) bool {
	return slices.ContainsFunc(w.visited, func(other fs.FileInfo) bool { return os.SameFile(folder, other) })
}
