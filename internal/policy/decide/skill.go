package decide

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/settings"
)

// skillCommands lists what the client runs as it loads the skills of a call: the one that is named, and those that an agent preloads.
func (j *judge) skillCommands() ([]impliedCommand, error) {
	name, args := j.calledSkill()
	var agents []string
	if j.call.Tool == "Agent" {
		agentType, _ := j.call.Input.Scalar("subagent_type")
		agents = append(agents, agentType)
	}
	var err error
	if name != "" {
		if j.skills, err = j.policy.Skills(j.files.Files, name); err != nil {
			return nil, err
		}
	}
	commands, err := j.commandsOf(j.skills, args)
	if err != nil {
		return nil, err
	}
	for _, skill := range j.skills {
		if skill.Agent != "" {
			agents = append(agents, skill.Agent)
		}
	}
	for _, agent := range agents {
		preloaded, err := j.policy.PreloadedSkills(j.files.Files, agent)
		if err != nil {
			return nil, err
		}
		more, err := j.commandsOf(preloaded, "")
		if err != nil {
			return nil, err
		}
		commands = append(commands, more...)
	}
	return commands, nil
}

func (j *judge) calledSkill() (name, args string) {
	switch {
	case j.call.Tool == "Skill":
		name, _ = j.call.Input.Scalar("skill")
		args, _ = j.call.Input.Scalar("args")
	case j.tool.schedules != "":
		prompt, _ := j.call.Input.Scalar(j.tool.schedules)
		prompt = strings.TrimFunc(prompt, settings.IsClientSpace)
		if strings.HasPrefix(prompt, "/") {
			name = prompt
			if end := strings.IndexFunc(prompt, settings.IsClientSpace); end >= 0 {
				name, args = prompt[:end], strings.TrimFunc(prompt[end:], settings.IsClientSpace)
			}
		}
	}
	return strings.TrimPrefix(strings.TrimFunc(name, settings.IsClientSpace), "/"), args
}

func (j *judge) commandsOf(skills []settings.Skill, args string) ([]impliedCommand, error) {
	var commands []impliedCommand
	for _, skill := range skills {
		j.scripts = append(j.scripts, skill.File)
		given, err := skill.Commands(args)
		if err != nil {
			return nil, err
		}
		stored, err := skill.Commands("")
		if err != nil {
			return nil, err
		}
		for _, text := range given {
			via := &effect.Step{Label: skill.File}
			// A command that the arguments have changed is the agent's own text, and no longer a script on disk.
			if slices.Contains(stored, text) {
				via.Stored = text
			}
			commands = append(commands, impliedCommand{text, via})
		}
	}
	return commands, nil
}

// isPlainSkill reports whether the call loads a skill that is only text. The client asks about the others.
func (j *judge) isPlainSkill() bool {
	return len(j.skills) > 0 && !slices.ContainsFunc(j.skills, func(s settings.Skill) bool { return !s.IsPlain() })
}
