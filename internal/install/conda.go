package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

// findConda returns the path of the quickest conda that the machine has, or nothing.
func findConda() string {
	// A shell that has conda's hook knows the program by these variables, and may not have it on its path.
	for _, name := range []string{"micromamba", "mamba", "conda", os.Getenv("MAMBA_EXE"), os.Getenv("CONDA_EXE")} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// conda makes a new prefix with packages of conda-forge. It checks them itself.
func (in *Installer) conda(ctx context.Context, prefix string, packages ...string) error {
	program := findConda()
	if program == "" {
		return errors.New("that needs micromamba, mamba or conda")
	}
	in.say("installing %s from conda-forge, with %s", strings.Join(packages, " "), filepath.Base(program))
	args := []string{"create", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"}
	if !in.Terminal {
		args = append(args, "--quiet")
	}
	command := exec.CommandContext(ctx, program, append(args, packages...)...)
	command.Env = append(os.Environ(), "CONDA_REGISTER_ENVS=false") // the prefix is about to move
	command.Stdout, command.Stderr, command.WaitDelay = in.Log, in.Log, time.Second
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(program), err)
	}
	return nil
}

// WantsLavapipe reports whether this is a Linux machine with no GPU, whose user has not chosen a Vulkan driver.
func WantsLavapipe() bool {
	return !wgpulib.MayHaveHardware() && os.Getenv("VK_DRIVER_FILES")+os.Getenv("VK_ICD_FILENAMES") == ""
}

// Lavapipe installs Mesa's software GPU for Linux unless it is there already, and returns its folder.
// Vulkan's loader comes with it, since a machine with no GPU often lacks that too.
func (in *Installer) Lavapipe(ctx context.Context) (string, error) {
	dir := filepath.Join(in.Cache, wgpulib.LavapipeFolder)
	err := in.provide(ctx, dir, func() bool { return len(wgpulib.Manifests(dir)) > 0 }, func(stage string) error {
		if err := in.conda(ctx, stage, "mesa-lavapipe="+wgpulib.LavapipeVersion, "libvulkan-loader"); err != nil {
			return err
		}
		return relocateManifests(stage)
	})
	if err != nil {
		return "", fmt.Errorf("lavapipe %s was not installed: %w", wgpulib.LavapipeVersion, err)
	}
	return dir, nil
}

// relocateManifests lets a prefix move. conda writes each driver's absolute path
// into its manifest, and Vulkan's loader also takes one from the manifest's own folder.
func relocateManifests(prefix string) error {
	resolved, err := filepath.EvalSymlinks(prefix)
	if err != nil {
		return err
	}
	manifests := wgpulib.Manifests(prefix)
	if len(manifests) == 0 {
		return errors.New("the package has no Vulkan driver")
	}
	for _, path := range manifests {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		for _, spelling := range []string{prefix, resolved} {
			content = bytes.ReplaceAll(content, []byte(`"`+spelling), []byte(`"../../..`))
		}
		if err := writeFile(path, content); err != nil { // a new file, as this one may be a link into conda's own cache
			return err
		}
	}
	return nil
}
