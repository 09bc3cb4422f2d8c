#!/bin/sh
# Installs what is missing of each part that is named, and says what it installs.
#   gpu    wgpu-native with its headers, and on Linux a Vulkan driver
#   tests  a C compiler, Chromium, Xvfb, and what GLFW builds with
#   lint   golangci-lint, into .tools, and what GLFW builds with
set -eu
cd "$(dirname "$0")/.."

wgpu_version=$(sed -n 's/^const Version = "\(.*\)".*/\1/p' runtime/native/internal/wgpu/library.go)
lavapipe_version=$(sed -n 's/^const lavapipeVersion = "\(.*\)".*/\1/p' runtime/native/lavapipe.go)
headers_version=0.0.0.2024.11.12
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

# As Go's os.UserCacheDir, which is where the driver looks.
cache_dir() {
	case $os in
	darwin) echo "$HOME/Library/Caches" ;;
	windows) echo "$LOCALAPPDATA" ;;
	*) echo "${XDG_CACHE_HOME:-$HOME/.cache}" ;;
	esac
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

wgpu_from_release() {
	{ have curl && have unzip; } || fail "installing wgpu-native needs micromamba, mamba or conda, or else curl and unzip"
	arch=$(go env GOHOSTARCH | sed 's/amd64/x86_64/; s/arm64/aarch64/')
	case $os in
	darwin) build=macos-$arch ;;
	windows) build=windows-$arch-msvc ;;
	*) build=$os-$arch ;;
	esac
	url=https://github.com/gfx-rs/wgpu-native/releases/download/v$wgpu_version/wgpu-$build-release.zip
	say "installing wgpu-native $wgpu_version from $url into $1"
	mkdir -p "$(dirname "$1")"
	download=$(mktemp -d "$1.XXXXXX")
	trap 'rm -rf "$download"' EXIT
	curl --fail --silent --show-error --location --output "$download/wgpu.zip" "$url"
	unzip -q "$download/wgpu.zip" -d "$download/unpacked"
	rm -rf "$1" # what an interrupted run left
	mv "$download/unpacked" "$1"
}

wgpu_native() {
	[ -z "${WGPU_NATIVE_PATH:-}" ] || return 0
	prefix=$(cache_dir)/wgslgen/wgpu-native-$wgpu_version
	if ! exists "$prefix"/lib/*wgpu_native.* "$prefix"/Library/bin/wgpu_native.dll; then
		from_conda "$prefix" "wgpu-native=$wgpu_version" "webgpu-headers=$headers_version" || wgpu_from_release "$prefix"
	fi
}

# Debian's lavapipe gives wrong results, so conda-forge's comes first. The driver prefers a real GPU to both.
lavapipe() {
	prefix=$(cache_dir)/wgslgen/lavapipe-$lavapipe_version
	exists "$prefix"/conda-meta/mesa-lavapipe-*.json || from_conda "$prefix" "mesa-lavapipe=$lavapipe_version"
}

vulkan() {
	[ "$os" = linux ] || return 0
	if [ -z "${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-}" ] && ! lavapipe &&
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
	gpu) wgpu_native; vulkan ;;
	tests) glfw; test_tools ;;
	lint) glfw; linter ;;
	*) fail "$part is not gpu, tests or lint" ;;
	esac
done
install_packages
