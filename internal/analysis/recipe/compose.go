package recipe

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
)

// readCompose finds the files from which Docker Compose gives variables to the services in Args, or with none to all.
func (b *planBuilder) readCompose() {
	file := b.nearest("compose.yaml compose.yml docker-compose.yaml docker-compose.yml")
	if file == "" {
		return
	}
	dir, ending := path.Dir(file), path.Ext(file)
	for _, file := range [...]string{file, strings.TrimSuffix(file, ending) + ".override" + ending} {
		for name, service := range b.parse(file).at("services").entries() {
			if len(b.Args) > 0 && !slices.Contains(b.Args, name) {
				continue
			}
			for _, loaded := range service.at("env_file").items() {
				b.load(disk.Join(dir, loaded.textOr("path")))
			}
		}
		if strings.Contains(b.Text(file), "$") { // .env fills in the file's variables
			b.load(disk.Child(dir, ".env"))
		}
	}
}
