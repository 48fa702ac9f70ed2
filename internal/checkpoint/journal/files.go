package journal

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	// rotateBytes is the size from which the next record starts a new file.
	rotateBytes = 8 << 20
	// keptFiles is how many rotated files stay beside the current one.
	keptFiles = 15

	namePrefix, nameSuffix = "decisions.", ".jsonl"
)

var errNotPlainFile = errors.New("it is a link or not a regular file")

// Path returns the file that records are appended to.
func Path(stateDir string) string { return filepath.Join(stateDir, "decisions.jsonl") }

// rotatedPath numbers files upwards, so that a rotated file never changes its name again.
func rotatedPath(stateDir string, number int) string {
	return filepath.Join(stateDir, namePrefix+strconv.Itoa(number)+nameSuffix)
}

// rotatedNumbers lists the rotated files, oldest first.
func rotatedNumbers(stateDir string) ([]int, error) {
	entries, err := os.ReadDir(stateDir)
	var numbers []int
	for _, entry := range entries {
		number, _ := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(entry.Name(), namePrefix), nameSuffix))
		if number > 0 && entry.Name() == rotatedPath("", number) {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers, err
}

func nextNumber(numbers []int) int {
	if len(numbers) == 0 {
		return 1
	}
	return numbers[len(numbers)-1] + 1
}

// rotate needs the lock of the current file.
func rotate(stateDir string, keptFiles int) error {
	numbers, err := rotatedNumbers(stateDir)
	if err != nil {
		return err
	}
	if err := os.Rename(Path(stateDir), rotatedPath(stateDir, nextNumber(numbers))); err != nil {
		return err
	}
	for _, number := range numbers[:max(0, len(numbers)+1-keptFiles)] {
		_ = os.Remove(rotatedPath(stateDir, number)) // the next rotation tries again
	}
	return nil
}
