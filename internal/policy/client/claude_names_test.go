package client

import (
	"strings"
	"testing"
)

func TestNamesCountUTF16Units(t *testing.T) {
	if got := MCPName("my-db.é😀", "run_it"); got != "mcp__my-db______run_it" {
		t.Errorf("the tool is called %q", got)
	}
	if slug, isWhole := Slug("/a_b/😀"); slug != "-a-b---" || !isWhole {
		t.Errorf("the slug is %q, whole: %t", slug, isWhole)
	}
	if slug, isWhole := Slug(strings.Repeat("a", 201)); slug != strings.Repeat("a", 200)+"-" || isWhole {
		t.Errorf("a long slug is %q, whole: %t", slug, isWhole)
	}
}
