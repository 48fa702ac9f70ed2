package program

import (
	"path"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// mount is a path of this machine that a container sees at target.
type mount struct {
	source, target string
	readOnly       bool
}

func (c *Call) mounts() []mount {
	var mounts []mount
	for _, volume := range c.values("--volume") {
		source, rest, found := strings.Cut(volume.Text, ":")
		target, options, _ := strings.Cut(rest, ":")
		if found && (strings.Contains(source, "/") || strings.HasPrefix(source, ".")) { // a bare name is a volume's
			mounts = append(mounts, mount{source, target, strings.Contains(","+options+",", ",ro,")})
		}
	}
	for _, fields := range c.values("--mount") {
		var m mount
		binds := false
		for field := range strings.SplitSeq(fields.Text, ",") {
			switch key, value, _ := strings.Cut(field, "="); key {
			case "type":
				binds = value == "bind"
			case "source", "src":
				m.source = value
			case "target", "destination", "dst":
				m.target = value
			case "readonly", "ro":
				m.readOnly = effect.InList("true 1", value) || value == ""
			}
		}
		if binds {
			mounts = append(mounts, m)
		}
	}
	return mounts
}

// addMounts lists the mounted paths, and the files in them that the container's command names.
// What else lies in a mounted folder is not listed: the container is as opaque there as any program.
func (c *Call) addMounts() {
	const why = "it is mounted into a container"
	folder := c.lastValue("--workdir", "/").Text
	args := c.OperandsFrom(1)
	for _, m := range c.mounts() {
		c.addUse(Use{Role: Mentions, Word: fileWord(m.source), Doubt: why})
		if !m.readOnly {
			c.addUse(Use{Role: Touches, Word: fileWord(m.source), Doubt: why})
		}
		for _, arg := range args {
			if rest, inside := strings.CutPrefix(path.Clean(beneath(folder, arg.Text)), path.Clean(m.target)+"/"); inside && arg.Known() {
				c.addUse(Use{Role: Mentions, Word: fileWord(beneath(m.source, rest)), Doubt: why})
			}
		}
	}
}
