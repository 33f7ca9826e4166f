package community

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
)

// Folder holds uploaded files. Every access goes through os.Root, so that
// neither a name nor a symbolic link leads outside it.
type Folder string

// Others may read, since nginx may serve the folder under its own account.
const folderMode, fileMode = 0o755, 0o644

// inFolder turns a URL's path into a name below the root.
func inFolder(name string) string { return strings.TrimPrefix(path.Clean("/"+name), "/") }

// Create makes a file that must not exist yet, and the folders above it.
func (f Folder) Create(name string) (*os.File, error) {
	if err := os.MkdirAll(string(f), folderMode); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	name = inFolder(name)
	if err := root.MkdirAll(path.Dir(name), folderMode); err != nil {
		return nil, err
	}
	return root.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, fileMode)
}

// Open opens a regular file. A name that leads to anything else is fs.ErrNotExist.
func (f Folder) Open(name string) (*os.File, fs.FileInfo, error) {
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	name = inFolder(name)
	info, err := root.Stat(name)
	if errors.Is(err, fs.ErrPermission) {
		return nil, nil, err
	}
	if err != nil || !info.Mode().IsRegular() {
		return nil, nil, fs.ErrNotExist
	}
	file, err := root.Open(name)
	return file, info, err
}

// Remove deletes a file, if it is there.
func (f Folder) Remove(name string) error {
	root, err := os.OpenRoot(string(f))
	if err == nil {
		defer root.Close()
		err = root.Remove(inFolder(name))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
