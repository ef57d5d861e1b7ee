//go:build !linux

package main

func addressSpaceLimit() uint64 { return 0 }
