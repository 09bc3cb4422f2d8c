//go:build !js

// Wasmexec runs a GOOS=js program in a headless browser, for go test -exec and go run -exec.
package main

import (
	"context"
	"log"
	"os"
	"os/signal"

	"github.com/wgslgen/wgslgen/internal/browsertest"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: wasmexec PROGRAM.wasm [ARGUMENT...]")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := browsertest.Exec(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}
