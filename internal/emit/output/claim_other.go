//go:build !unix || aix

package output

// claim cannot tell here whether another run is staging files, so debris stays.
func claim(string) (release func()) { return func() {} }
