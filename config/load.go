package config

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/viper"
)

// settings are Config's fields by key. Each one's Index leads to it from Config.
var (
	settings = declaredIn(reflect.TypeFor[Config](), nil)
	keys     = slices.Sorted(maps.Keys(settings))
)

func declaredIn(section reflect.Type, path []int) map[string]reflect.StructField {
	found := map[string]reflect.StructField{}
	for field := range section.Fields() {
		field.Index = slices.Concat(path, field.Index)
		if key := field.Tag.Get("key"); key != "" {
			found[key] = field
		} else {
			maps.Copy(found, declaredIn(field.Type, field.Index))
		}
	}
	return found
}

func tag(key, name string) string { return settings[key].Tag.Get(name) }

func (c *Config) field(key string) reflect.Value {
	return reflect.ValueOf(c).Elem().FieldByIndex(settings[key].Index)
}

// Load reads file, which may be "", and the environment. Its error is one
// line that names the setting, and never holds a password or secret.
func Load(file string) (Config, error) {
	v := withDefaults()
	if file != "" {
		if err := mergeFile(v, file); err != nil {
			return Config{}, fmt.Errorf("settings file %s: %w", file, err)
		}
	}
	if err := bindEnv(v); err != nil {
		return Config{}, err
	}
	return decode(v)
}

// Default returns the settings that hold with no file and no environment.
func Default() Config {
	c, err := decode(withDefaults())
	if err != nil {
		panic("config: invalid default: " + err.Error())
	}
	return c
}

func withDefaults() *viper.Viper {
	v := viper.New()
	for _, key := range keys {
		v.SetDefault(key, tag(key, "default"))
	}
	return v
}

// decode gives values their types. They are text until here, so the file and the environment
// are read by the same rules. Viper's Unmarshal would read 010 as 8, and refuse yes and on.
func decode(v *viper.Viper) (c Config, err error) {
	for _, key := range keys {
		if err := c.set(key, v.GetString(key)); err != nil {
			return Config{}, Fault(key, err)
		}
	}
	c.UploadDir = cmp.Or(c.UploadDir, filepath.Join(c.DataDir, "uploads"))
	for _, key := range keys {
		if tag(key, "unset") == "on with SQLite" && strings.TrimSpace(v.GetString(key)) == "" {
			c.field(key).SetBool(c.Database.Embedded())
		}
	}
	if c.SMS.Provider != "" && strings.TrimSpace(v.GetString("sms.log_codes")) == "" {
		c.SMS.LogCodes = false // A site that has a provider has real users, on SQLite too.
	}
	return c, c.check()
}
