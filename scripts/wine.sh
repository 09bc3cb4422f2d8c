#!/bin/sh
# Runs go test for Windows under Wine, with the arguments given. It keeps its files in the user's cache folder.
set -eu
cd "$(dirname "$0")/.."

home=${XDG_CACHE_HOME:-$HOME/.cache}/wgslgen-wine
goroot=$home/$(go env GOVERSION)
export WINEPREFIX="$home/prefix" WINEDEBUG=-all LC_ALL=C.UTF-8

# Go's runtime needs ProcessPrng, which Wine 8 has only under an older name.
random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if [ ! -e "$random" ]; then
	mkdir -p "$home"
	wineboot --init
	printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$home/random.def"
	[ -e "$random" ] || x86_64-w64-mingw32-ld --shared --entry 0 -o "$random" "$home/random.def"
fi

export GOOS=windows GOARCH=amd64 CGO_ENABLED=0

# Wine 8 also lacks the call with which os.RemoveAll deletes, so all that is built here takes Go's way for older systems.
delete=$(go env GOROOT)/src/internal/syscall/windows/at_windows.go
sed 's/^var TestDeleteatFallback bool/& = true/' "$delete" >"$home/delete.go"
printf '{"Replace": {"%s": "%s"}}' "$delete" "$home/delete.go" >"$home/overlay.json"
overlay=-overlay=$home/overlay.json

# The tests compile what they generate, so Windows needs a Go of its own.
if [ ! -e "$goroot/bin/go.exe" ]; then
	mkdir -p "$goroot/pkg/tool/windows_amd64" "$goroot/bin"
	for part in VERSION go.env lib src pkg/include; do
		cp -RL --no-preserve=mode "$(go env GOROOT)/$part" "$(dirname "$goroot/$part")"
	done
	cp "$home/delete.go" "$goroot/src/internal/syscall/windows/at_windows.go"
	go build "$overlay" -o "$goroot/pkg/tool/windows_amd64" cmd/asm cmd/compile cmd/link cmd/vet
	go build "$overlay" -o "$goroot/bin" cmd/gofmt cmd/go
fi

go mod download
settings="'WINEPATH=Z:$goroot/bin' 'GOROOT=Z:$goroot' 'GOMODCACHE=Z:$(go env GOMODCACHE)' 'GOCACHE=Z:$home/cache'"
# With randomised addresses, Wine now and then fails to start a process.
go test "$overlay" -exec "env -u GOPATH -u CI GOPROXY=off $settings setarch -R wine" "$@"
