package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// conditions lists what the figures were measured on.
func (b *bench) conditions(pages pageSet, isolation string) string {
	versions := []string{output(b.lab.binary, "version")}
	for _, s := range servers[1:] {
		var manifest struct{ Version string }
		data, _ := os.ReadFile(filepath.Join(b.lab.modules, s.pkg, "package.json"))
		_ = json.Unmarshal(data, &manifest) // a missing version is no reason to lose the figures
		versions = append(versions, s.pkg+" "+manifest.Version)
	}
	if commit := output("git", "describe", "--always", "--dirty"); commit != "" {
		versions[0] += " (" + commit + ")"
	}
	processor := field("/proc/cpuinfo", `model name\s*: (.*)`)
	if runtime.GOOS == "darwin" {
		processor = output("sysctl", "-n", "machdep.cpu.brand_string")
	}
	machine := strings.TrimSpace(fmt.Sprintf("%s/%s, %d cores %s", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), parenthesised(processor)))
	if kb, err := strconv.ParseFloat(field("/proc/meminfo", `MemTotal:\s*(\d+)`), 64); err == nil {
		machine += fmt.Sprintf(", %.0f GiB", kb/(1<<20))
	}
	browser := regexp.MustCompile(`^\D+[\d.]+`).FindString(output(b.lab.chrome, "--version"))
	return fmt.Sprintf("- Machine: %s.\n- Versions: %s; %s; Node.js %s.\n- Pages: %d, from %s.\n- Run: %s, `-starts %d -rounds %d`, with %s.\n",
		machine, strings.Join(versions, ", "), browser, output("node", "--version"),
		len(pages.paths), pages.origin, time.Now().Format(time.DateOnly), b.starts, b.rounds, isolation)
}

func residentMegabytes(pid int) (float64, error) {
	kb := field(fmt.Sprintf("/proc/%d/status", pid), `VmRSS:\s*(\d+)`)
	if kb == "" {
		kb = output("ps", "-o", "rss=", "-p", strconv.Itoa(pid))
	}
	n, err := strconv.ParseFloat(kb, 64)
	if err != nil {
		return 0, fmt.Errorf("neither /proc nor ps gives the memory of process %d", pid)
	}
	return n / 1024, nil
}

// field returns the pattern's group in a file, or "".
func field(path, pattern string) string {
	text, _ := os.ReadFile(path)
	if match := regexp.MustCompile(pattern).FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return ""
}

// output returns what a program prints, or "".
func output(name string, args ...string) string {
	text, _ := exec.Command(name, args...).Output()
	return strings.TrimSpace(string(text))
}

func parenthesised(text string) string {
	if text == "" {
		return ""
	}
	return "(" + text + ")"
}
