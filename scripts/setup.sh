#!/bin/sh
# Installs what is missing of each part that is named, and says what it installs.
#   gpu    wgpu-native with its headers, and on Linux a Vulkan driver
#   tests  a C compiler, Chromium, Xvfb, Neovim, Vulkan's validation layer, and what GLFW builds with
#   lint   golangci-lint, into .tools, and what GLFW builds with
#   node   Node.js and npm, for the extension for VS Code
#   firefox, wine   those, from Debian
set -eu
cd "$(dirname "$0")/.."

layers_version=1.4.341.0
neovim_version=0.12.2
lint_version=2.15.0
os=$(go env GOHOSTOS)
packages=

say() { echo "setup: $*" >&2; }
fail() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }

exists() {
	for file; do [ -e "$file" ] && return; done
	return 1
}

# from_conda installs conda-forge's packages into a new prefix. It fails where there is no conda, or no such package.
from_conda() {
	into=$1
	shift
	for conda in micromamba mamba conda; do
		have $conda || continue
		say "installing $* from conda-forge into $into"
		rm -rf "$into" # what an interrupted run left
		$conda create --quiet --yes --prefix "$into" --override-channels --channel conda-forge "$@" && return
		rm -rf "$into"
		say "$conda could not install $*"
		break
	done
	return 1
}

wgslgen() { CGO_ENABLED=0 go tool wgslgen "$@"; }

# Debian's lavapipe gives wrong results, so conda-forge's comes first. The driver prefers a real GPU to both.
vulkan() {
	[ "$os" = linux ] || return 0
	if [ -z "${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-}" ] && ! wgslgen setup -software >/dev/null &&
		! exists /usr/share/vulkan/icd.d/*.json /usr/local/share/vulkan/icd.d/*.json /etc/vulkan/icd.d/*.json; then
		packages="$packages mesa-vulkan-drivers"
	fi
	debian libvulkan1
}

# debian asks for the packages that dpkg does not have. Other systems are left to their owners.
debian() {
	have dpkg-query || return 0
	for package; do
		case $(dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null) in
		installed*) ;;
		*) packages="$packages $package" ;;
		esac
	done
}

glfw() {
	[ "$os" = linux ] || return 0
	have cc || packages="$packages gcc libc6-dev"
	debian libxcursor-dev libxrandr-dev libxinerama-dev libxi-dev libxxf86vm-dev libgl1-mesa-dev libwayland-dev libxkbcommon-dev
}

test_tools() {
	[ "$os" = linux ] || return 0
	have chromium || have chromium-browser || have google-chrome || packages="$packages chromium"
	have Xvfb || packages="$packages xvfb"
	# Debian's layer reports hazards between command buffers that are not there.
	prefix=${XDG_CACHE_HOME:-$HOME/.cache}/wgslgen/validation-layers
	exists "$prefix"/conda-meta/vulkan-validation-layers-$layers_version-*.json ||
		from_conda "$prefix" "vulkan-validation-layers=$layers_version" ||
		say "without conda, the examples are not tested under Vulkan's validation layer"
	# Debian's Neovim is too old for the manual's set-up.
	prefix=${XDG_CACHE_HOME:-$HOME/.cache}/wgslgen/neovim
	exists "$prefix"/conda-meta/nvim-$neovim_version-*.json || from_conda "$prefix" "nvim=$neovim_version" ||
		say "without conda, the language server is tested in Neovim only if that is on the path"
}

linter() {
	for linter in .tools/golangci-lint golangci-lint; do
		[ "$($linter version --short 2>/dev/null)" != $lint_version ] || return 0
		[ ! -e $linter ] || break # make runs this one
	done
	say "installing golangci-lint $lint_version into .tools"
	GOBIN=$PWD/.tools go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$lint_version
}

install_packages() {
	[ -n "$packages" ] || return 0
	have apt-get || fail "install this system's equivalents of the Debian packages$packages"
	sudo=
	[ "$(id -u)" = 0 ] || sudo=sudo
	say "installing the Debian packages$packages"
	$sudo apt-get -qq update
	# shellcheck disable=SC2086 # a list of words
	$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq install --yes --no-install-recommends $packages >/dev/null
}

for part; do
	case $part in
	gpu) wgslgen setup; vulkan ;;
	tests) glfw; test_tools ;;
	lint) glfw; linter ;;
	node) have npm || packages="$packages nodejs npm" ;;
	firefox) have "${WGSLGEN_FIREFOX:-firefox-esr}" || debian firefox-esr ;;
	wine) debian wine wine64 binutils-mingw-w64-x86-64 ;;
	*) fail "$part is not a part that this script knows" ;;
	esac
done
install_packages
