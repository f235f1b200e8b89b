package main

import (
	"flag"
	"io"

	"k8s.io/klog/v2"
)

// silenceKlog keeps the API server's and client-go's logs out of the command's output. What is fatal still shows.
func silenceKlog() {
	flags := flag.NewFlagSet("klog", flag.ContinueOnError)
	klog.InitFlags(flags)
	_ = flags.Parse([]string{"-logtostderr=false", "-stderrthreshold=FATAL"}) // both exist
	klog.SetOutput(io.Discard)
}
