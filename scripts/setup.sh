#!/bin/sh
# Installs what is missing of each part that is named, and says what it installs.
#   gpu    wgpu-native with its headers, and on Linux a Vulkan driver
#   tests  a C compiler, Chromium, Xvfb, Vulkan's validation layer, and what GLFW builds with
#   lint   golangci-lint, into .tools, and what GLFW builds with
#   node   Node.js and npm, for the extension for VS Code
#   firefox, wine   those, from Debian
set -eu
cd "$(dirname "$0")/.."

wgpu_version=$(sed -n 's/^const Version = "\(.*\)".*/\1/p' runtime/native/internal/wgpu/library.go)
lavapipe_version=$(sed -n 's/^const lavapipeVersion = "\(.*\)".*/\1/p' runtime/native/lavapipe.go)
headers_version=0.0.0.2024.11.12
layers_version=1.4.341.0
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

# The SHA-256 of each archive of the release. gfx-rs/wgpu-native's own figures were not at hand: these
# are the ones that xmake's package index pins, and at least two other projects pin the same.
release_checksum() {
	case $wgpu_version/$1 in
	27.0.4.0/linux-x86_64) echo 271481ef76fbf3ea09631a6079e9493636ecf813cd9c92306c44a1a452991ba1 ;;
	27.0.4.0/linux-aarch64) echo a2f22248200997b69373273b10d50a58164f6ed840877289f3e46bff317b134e ;;
	27.0.4.0/macos-x86_64) echo 660fe9be59b555ec1d7c839e5cf8b6c71762938af61ab444a7a58dd87970dba2 ;;
	27.0.4.0/macos-aarch64) echo 15367c26fdbe6892db35007d39f3883593384e777360b70e6bd704cb5dedde53 ;;
	27.0.4.0/windows-x86_64-msvc) echo f14ca334b4d253881bde2605bd147f332178d705f56fbd74f81458797c77fce1 ;;
	27.0.4.0/windows-aarch64-msvc) echo 71271c3671bbcbb8935211dc18bfc1f765326d72f6d1710c93afb0d597000aa9 ;;
	*) fail "no checksum is known for wgpu-native $wgpu_version on $1" ;;
	esac
}

sha256() { if have sha256sum; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1; }

wgpu_from_release() {
	{ have curl && have unzip; } || fail "installing wgpu-native needs micromamba, mamba or conda, or else curl and unzip"
	arch=$(go env GOHOSTARCH | sed 's/amd64/x86_64/; s/arm64/aarch64/')
	case $os in
	darwin) build=macos-$arch ;;
	windows) build=windows-$arch-msvc ;;
	*) build=$os-$arch ;;
	esac
	wanted=$(release_checksum "$build")
	url=https://github.com/gfx-rs/wgpu-native/releases/download/v$wgpu_version/wgpu-$build-release.zip
	say "installing wgpu-native $wgpu_version from $url into $1"
	mkdir -p "$(dirname "$1")"
	download=$(mktemp -d "$1.XXXXXX")
	trap 'rm -rf "$download"' EXIT
	curl --fail --silent --show-error --location --output "$download/wgpu.zip" "$url"
	got=$(sha256 <"$download/wgpu.zip")
	[ "$got" = "$wanted" ] || fail "the download has the SHA-256 $got, not $wanted, so it is not installed"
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
	# Debian's layer reports hazards between command buffers that are not there.
	prefix=$(cache_dir)/wgslgen/validation-layers
	exists "$prefix"/conda-meta/vulkan-validation-layers-$layers_version-*.json ||
		from_conda "$prefix" "vulkan-validation-layers=$layers_version" ||
		say "without conda, the examples are not tested under Vulkan's validation layer"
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
	node) have npm || packages="$packages nodejs npm" ;;
	firefox) have "${WGSLGEN_FIREFOX:-firefox-esr}" || debian firefox-esr ;;
	wine) debian wine wine64 binutils-mingw-w64-x86-64 ;;
	*) fail "$part is not a part that this script knows" ;;
	esac
done
install_packages
