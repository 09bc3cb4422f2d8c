//go:build !js

// Web serves a gallery of the examples on loopback. It builds each for the browser when its page is opened.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"
)

func main() {
	log.SetFlags(0)
	port := flag.Int("port", 8080, "the port on 127.0.0.1, or 0 for any that is free")
	flag.Parse()
	site, err := newGallery()
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", *port))
	if err != nil {
		log.Fatalf("%v\nChoose another port: go run ./examples/web -port 0", err)
	}
	log.Printf("The gallery is at http://%s", listener.Addr())
	server := http.Server{Handler: site, ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.Serve(listener))
}
