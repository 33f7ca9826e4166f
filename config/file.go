package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"
)

// maxFileSize is a thousand times a full settings file.
const maxFileSize = 1 << 20

func mergeFile(v *viper.Viper, name string) error {
	f, err := os.Open(name)
	if err != nil {
		return cmp.Or(errors.Unwrap(err), err) // The caller names the file.
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, maxFileSize+1))
	if err != nil {
		return cmp.Or(errors.Unwrap(err), err)
	} else if len(data) > maxFileSize {
		return errors.New("is larger than 1 MiB")
	}
	values, err := parse(data)
	return cmp.Or(err, v.MergeConfigMap(values))
}

// parse returns each setting's text as it was typed, under its dotted key.
// Viper's own reader would turn the password 0123 into the number 83.
func parse(data []byte) (map[string]any, error) {
	values := map[string]any{}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, syntaxError(err)
		}
		if err := collect(values, "", document.Content[0]); err != nil {
			return nil, err
		}
	}
}

func syntaxError(err error) error {
	text := strings.TrimPrefix(err.Error(), "yaml: ")
	switch {
	case strings.Contains(text, "unknown anchor"):
		// The parser's message would quote the value, which may be a password.
		return errors.New("a value that starts with * needs quotes")
	case strings.Contains(text, "UTF-8"), strings.Contains(text, "control characters"):
		return fmt.Errorf("%s; save the file as UTF-8", text)
	case strings.Contains(text, "cannot start any token"):
		return fmt.Errorf("%s; indent with spaces, not tabs, and quote a value that starts with a symbol", text)
	}
	return errors.New(text)
}

// collect adds the settings of one section, or of the top level if section is "".
func collect(values map[string]any, section string, node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode && node.Value == "" {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf(`line %d: %s must hold "key: value" lines, with a plain space after the colon`,
			node.Line, cmp.Or(strings.TrimSuffix(section, "."), "the file"))
	}
	for i := 0; i < len(node.Content); i += 2 {
		name, value := node.Content[i], node.Content[i+1]
		key := section + strings.ToLower(name.Value)
		if slices.ContainsFunc(keys, func(known string) bool { return strings.HasPrefix(known, key+".") }) {
			if err := collect(values, key+".", value); err != nil {
				return err
			}
		} else if err := collectOne(values, key, value); err != nil {
			return fmt.Errorf("line %d: %w", name.Line, err)
		}
	}
	return nil
}

func collectOne(values map[string]any, key string, node *yaml.Node) error {
	if _, known := settings[key]; !known {
		return unknownKey(key, node)
	}
	if _, repeated := values[key]; repeated {
		return fmt.Errorf("%s is set twice", key)
	}
	items := []*yaml.Node{node}
	if isList(key) && node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	var texts []string
	for _, item := range items {
		// YAML takes !abc as a tag and &abc as an anchor, and drops them from the value.
		if item.Kind != yaml.ScalarNode || item.Style&yaml.TaggedStyle != 0 || item.Anchor != "" {
			return fmt.Errorf("%s must be one plain value; quote it if it starts with a symbol", key)
		}
		texts = append(texts, item.Value)
	}
	values[key] = strings.Join(texts, ",")
	// A null keeps the default, but a password may be the word null.
	if node.Tag == "!!null" && !isPassword(key) {
		values[key] = tag(key, "default")
	}
	return nil
}

func unknownKey(key string, value *yaml.Node) error {
	// In {password:abc}, the missing space makes the secret part of the key.
	key, _, _ = strings.Cut(key, ":")
	if value.Kind == yaml.MappingNode && len(value.Content) > 0 {
		first, _, _ := strings.Cut(value.Content[0].Value, ":")
		key += "." + first
	}
	return fmt.Errorf("unknown setting %q; %s", key, suggest(key, func(near string) string { return near }))
}
