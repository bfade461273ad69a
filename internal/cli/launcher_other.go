//go:build !unix

package cli

// endWithLauncher has nothing to do on Windows, where Node.js puts its children in a job that ends with it.
func endWithLauncher() {}
