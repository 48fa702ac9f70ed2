package settings

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/wicket/wicket/internal/policy/client"
	"github.com/wicket/wicket/internal/policy/rule"
)

// Places are the folders that a policy is read from. Resolve makes all of them absolute.
type Places struct {
	// Project is the folder that the session started in.
	Project string
	Home    string
	// Config is Claude Code's user folder, by default ~/.claude.
	Config string
	// Managed is the folder of managed-settings.json.
	Managed string
	// State is Wicket's own folder.
	State string
}

// Resolve fills each empty field with its default and makes the others absolute.
func (p Places) Resolve() (Places, error) {
	var err error
	if p.Project == "" {
		if p.Project, err = realWorkingDirectory(); err != nil {
			return Places{}, fmt.Errorf("finding the project folder: %w", err)
		}
	}
	if p.Home == "" {
		if p.Home, err = os.UserHomeDir(); err != nil {
			return Places{}, fmt.Errorf("finding the home folder: %w", err)
		}
	}
	p.Config = cmp.Or(p.Config, client.Claude.UserFolder(p.Home, os.Getenv))
	p.Managed = cmp.Or(p.Managed, managedFolder)
	if p.State == "" {
		stateHome := os.Getenv("XDG_STATE_HOME")
		if !filepath.IsAbs(stateHome) {
			stateHome = filepath.Join(p.Home, ".local", "state")
		}
		p.State = filepath.Join(stateHome, "wicket")
	}
	for _, folder := range []*string{&p.Project, &p.Home, &p.Config, &p.Managed, &p.State} {
		if *folder, err = filepath.Abs(*folder); err != nil {
			return Places{}, err
		}
	}
	return p, nil
}

// realWorkingDirectory resolves links, because the client records trust under the real path.
func realWorkingDirectory() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// ClientFolder returns a client's user folder under these variables. The native client's is Config, which a flag can set too.
func (p Places) ClientFolder(c *client.Client, getenv func(string) string) string {
	if c.Native {
		return p.Config
	}
	return c.UserFolder(p.Home, getenv)
}

// UserFile returns the path of the user's settings.
func (p Places) UserFile() string { return filepath.Join(p.Config, "settings.json") }

// ProjectFile returns the path of the project's shared settings.
func (p Places) ProjectFile() string { return filepath.Join(p.Project, ".claude", "settings.json") }

// LocalFile returns the path of the personal settings for the project, which is usually at the repository's root.
func (p Places) LocalFile() string { return localFileIn(p.localFolder(findRepository(p.Project))) }

// ManagedFile returns the path of the administrator's base file.
func (p Places) ManagedFile() string { return filepath.Join(p.Managed, "managed-settings.json") }

// DropInFolder returns the folder whose files extend ManagedFile.
func (p Places) DropInFolder() string { return filepath.Join(p.Managed, "managed-settings.d") }

// TrustFile returns the path of .claude.json, where the client records the trusted folders.
func (p Places) TrustFile() string {
	if p.Config == filepath.Join(p.Home, ".claude") && p.Config != filepath.Clean(os.Getenv(client.Claude.FolderVariable)) {
		return filepath.Join(p.Home, ".claude.json")
	}
	return filepath.Join(p.Config, ".claude.json")
}

func localFileIn(folder string) string {
	return filepath.Join(folder, ".claude", "settings.local.json")
}

// localFolder returns the folder whose .claude holds the local settings.
func (p Places) localFolder(repo repository) string {
	root := repo.mainCheckout
	if root == "" || root == p.Project || root == p.Home || !sharesLocalSettings(root) {
		return p.Project
	}
	return root
}

// source describes a file or flag whose /path rules start from root.
func (p Places) source(name, root string) *rule.Source {
	return &rule.Source{
		Name:    name,
		Root:    filepath.ToSlash(root),
		Project: filepath.ToSlash(p.Project),
		Home:    filepath.ToSlash(p.Home),
	}
}

// expand makes a path from the settings absolute.
func (p Places) expand(path string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		return filepath.Join(p.Home, rest)
	}
	return absolute(path, p.Project)
}

func absolute(path, dir string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Snapshots is the folder that holds the snapshots of work trees.
func (p Places) Snapshots() string { return filepath.Join(p.State, "snapshots") }
