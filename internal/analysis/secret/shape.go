package secret

import "strings"

// tokenPrefix starts the tokens of one issuer.
type tokenPrefix struct {
	text string
	// minRun is how many letters and digits must follow in a row, where ordinary names start the same way.
	minRun int
}

// tokenPrefixes is indexed by the first byte, so that most words are compared with nothing.
var tokenPrefixes = [128][]tokenPrefix{
	'A': {{"AKIA", 12}, {"ASIA", 16}, {"AIza", 0}, {"AGE-SECRET-KEY-", 0}, {"ATATT3", 0}},
	'G': {{"GOCSPX-", 0}},
	'S': {{"SG.", 16}},
	'd': {{"dop_v1_", 0}, {"doo_v1_", 0}, {"dckr_pat_", 0}, {"dapi", 32}, {"dp.pt.", 0}, {"dp.st.", 0}},
	'e': {{"eyJ", 0}}, // a JSON Web Token
	'f': {{"figd_", 0}, {"fo1_", 0}},
	'g': {
		{"ghp_", 0}, {"gho_", 0}, {"ghu_", 0}, {"ghs_", 0}, {"ghr_", 0}, {"github_pat_", 0},
		{"glpat-", 0}, {"glrt-", 0}, {"gldt-", 0}, {"glptt-", 0}, {"glsa_", 0}, {"gsk_", 20},
	},
	'h': {{"hf_", 20}, {"hvs.", 16}, {"hvb.", 16}},
	'l': {{"lin_api_", 0}},
	'n': {{"npm_", 20}, {"ntn_", 20}, {"nfp_", 20}, {"nvapi-", 16}},
	'p': {{"pypi-Ag", 0}, {"pplx-", 20}, {"pul-", 30}},
	'r': {{"rk_live_", 0}, {"rk_test_", 0}, {"rubygems_", 30}, {"r8_", 20}},
	's': {
		{"sk-ant-", 0}, {"sk-proj-", 0}, {"sk-svcacct-", 0}, {"sk-", 16}, {"sk_live_", 0}, {"sk_test_", 0}, {"sk_", 20},
		{"sbp_", 20}, {"sb_secret_", 0}, {"shpat_", 0}, {"shpss_", 0}, {"sq0atp-", 0}, {"sq0csp-", 0}, {"sntrys_", 0}, {"secret_", 30},
	},
	't': {{"tskey-", 0}},
	'w': {{"whsec_", 0}},
	'x': {{"xoxb-", 0}, {"xoxp-", 0}, {"xoxa-", 0}, {"xoxc-", 0}, {"xoxe-", 0}, {"xoxr-", 0}, {"xoxs-", 0}, {"xapp-", 8}, {"xai-", 20}},
	'y': {{"ya29.", 0}},
}

// shaped finds what is a secret wherever it stands.
func (f *finder) shaped(start, end int) {
	word := f.text[start:end]
	switch {
	case strings.HasSuffix(word, "-----BEGIN"):
		f.privateKey(end)
	case f.prefixed(start):
	case len(word) > 2 && word[0] == '-' && f.prefixed(start+2): // the value of a short option
	case isRandom(word) && !isAnyOf(f.byteAt(start-1), "/+") && !isAnyOf(f.byteAt(end), "/."):
		if word[0] == '-' {
			start += len("-p")
		}
		f.add(start, end, true)
	}
}

func (f *finder) prefixed(start int) bool {
	const minBody, minCutRun = 8, 3
	for _, prefix := range tokenPrefixes[f.text[start]&127] {
		if !f.has(start, prefix.text) {
			continue
		}
		from := start + len(prefix.text)
		end := f.skip(from, isWordByte)
		for strings.HasSuffix(prefix.text, ".") || prefix.text == "eyJ" {
			if f.byteAt(end) != '.' || !isWordByte(f.byteAt(end+1)) {
				break
			}
			end = f.skip(end+1, isWordByte)
		}
		body := f.text[from:end]
		isWhole := len(body) >= minBody && longestRun(body) >= prefix.minRun
		isCut := f.has(end, Cut) && body != "" && (prefix.minRun == 0 || allBytes(body, isAlphanumeric) && len(body) >= minCutRun)
		if isWhole || isCut {
			f.add(start, end, false)
			return true
		}
	}
	return false
}

func longestRun(text string) int {
	longest, run := 0, 0
	for i := range len(text) {
		run++
		if !isAlphanumeric(text[i]) {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// isRandom tells a generated key from a name, which is mostly words, and from a hash, which has one case.
func isRandom(word string) bool {
	const minLength = 32
	if longestRun(word) < minLength {
		return false
	}
	var lower, upper, digits, inWords int
	for i := range len(word) {
		switch char := word[i]; {
		case isLower(char):
			lower++
		case isUpper(char):
			upper++
		case isDigit(char):
			digits++
		}
		if i >= 2 && allBytes(word[i-2:i+1], isLower) {
			inWords++
		}
	}
	return digits > 1 && min(lower, upper) > len(word)/5 && inWords <= len(word)/5 && !strings.HasPrefix(word, "sha")
}

// privateKey takes what stands between the two marker lines of a PEM block, or after the first.
func (f *finder) privateKey(afterBegin int) {
	const dashes = "-----"
	labelEnd := f.until(afterBegin, "-\n")
	if !strings.Contains(f.text[afterBegin:labelEnd], "PRIVATE KEY") || !f.has(labelEnd, dashes) {
		return
	}
	start := labelEnd + len(dashes)
	end := f.until(start, "\"'`")
	if length := strings.Index(f.text[start:end], dashes+"END"); length >= 0 {
		end = start + length
	}
	f.add(start, end, false)
}
