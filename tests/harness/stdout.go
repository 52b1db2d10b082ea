package harness

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Stdout returns what the process writes to its standard output while f runs, as a kernel's printf does.
func (s *Session) Stdout(f func()) string {
	s.T.Helper()
	path := filepath.Join(s.T.TempDir(), "stdout")
	file := Must(os.Create(path))(s)
	defer file.Close()
	saved := Must(unix.Dup(unix.Stdout))(s)
	defer unix.Close(saved)
	func() {
		s.OK(unix.Dup2(int(file.Fd()), unix.Stdout))
		defer func() { s.OK(unix.Dup2(saved, unix.Stdout)) }()
		f()
	}()
	return string(Must(os.ReadFile(path))(s))
}
