package main

import "syscall"

// addressSpaceLimit returns the heap that fits under ulimit -v and ulimit -d:
// half, as the runtime reserves more addresses than it uses.
func addressSpaceLimit() uint64 {
	var virtual, data syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &virtual) != nil || syscall.Getrlimit(syscall.RLIMIT_DATA, &data) != nil {
		return 0
	}
	return min(virtual.Cur, data.Cur) / 2
}
