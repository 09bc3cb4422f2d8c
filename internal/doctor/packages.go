package doctor

import "os/exec"

// A packageSet has the names of some software on each family of Linux.
type packageSet struct{ debian, fedora, arch string }

var (
	glfwPackages = packageSet{
		"gcc libc6-dev libxcursor-dev libxrandr-dev libxinerama-dev libxi-dev libxxf86vm-dev libgl1-mesa-dev",
		"gcc libXcursor-devel libXrandr-devel libXinerama-devel libXi-devel libXxf86vm-devel mesa-libGL-devel",
		"gcc libxcursor libxrandr libxinerama libxi libxxf86vm libglvnd",
	}
	loaderPackages = packageSet{"libvulkan1", "vulkan-loader", "vulkan-icd-loader"}
	mesaPackages   = packageSet{
		"libvulkan1 mesa-vulkan-drivers",
		"vulkan-loader mesa-vulkan-drivers",
		"vulkan-icd-loader vulkan-intel vulkan-radeon vulkan-swrast",
	}
)

// installCommand returns the command that installs some packages on this Linux.
func installCommand(p packageSet) string {
	has := func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	}
	switch {
	case has("dnf"):
		return "sudo dnf install " + p.fedora
	case has("pacman"):
		return "sudo pacman -S --needed " + p.arch
	case has("apt-get"):
		return "sudo apt-get install " + p.debian
	}
	return "install this system's equivalents of the Debian packages " + p.debian
}
