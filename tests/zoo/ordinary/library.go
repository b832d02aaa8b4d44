package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

func depth(n int) int {
	if n == 0 {
		return 0
	}
	return 1 + depth(n-1)
}

func must[T any](_ T, err error) {
	if err != nil {
		panic(err)
	}
}

func main() {
	depth(1000000)
	deadline, cancel := context.WithTimeout(context.Background(), 20*time.Millisecond)
	defer cancel()
	go func() {
		for { // Only a signal can take the core from this.
		}
	}()
	<-deadline.Done()
	runtime.GC()
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGUSR1)
	must(0, syscall.Kill(os.Getpid(), syscall.SIGUSR1))
	<-signals
	must(os.ReadFile("bot.go"))
	must(os.ReadDir("."))
	must(os.Executable())
	must(rand.Read(make([]byte, 8)))
	fmt.Println("fine")
}
