package harness

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// validation is nil when the layer is turned off.
var validation *validationLog

// validationLog collects what the validation layer writes, in this process and in its children.
// It is a named pipe, because each Vulkan instance would truncate a file.
type validationLog struct {
	mutex    sync.Mutex
	pipe     *os.File
	sections chan string
}

const sectionEnd = 0

// startValidation adds the variables that turn the layer on to settings.
func startValidation(folder string, settings map[string]string) (*validationLog, error) {
	path := filepath.Join(folder, "validation.log")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		return nil, err
	}
	pipe, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	log := &validationLog{pipe: pipe, sections: make(chan string)}
	go log.read()

	settingsFile := filepath.Join(folder, "vk_layer_settings.txt")
	settings["VK_INSTANCE_LAYERS"] = "VK_LAYER_KHRONOS_validation"
	settings["VK_LAYER_SETTINGS_PATH"] = settingsFile
	return log, os.WriteFile(settingsFile, []byte(`
khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG
khronos_validation.report_flags = error,warn
khronos_validation.enable_message_limit = false
khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
khronos_validation.disables = VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT
khronos_validation.log_filename = `+path+"\n"), 0o600)
}

func (l *validationLog) read() {
	reader := bufio.NewReader(l.pipe)
	for {
		section, err := reader.ReadString(sectionEnd)
		if err != nil {
			panic(err)
		}
		l.sections <- strings.TrimSpace(section[:len(section)-1])
	}
}

// take returns all that the layer has written since the last call.
func (l *validationLog) take() string {
	if l == nil {
		return ""
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if _, err := l.pipe.Write([]byte{sectionEnd}); err != nil {
		panic(err)
	}
	return <-l.sections
}

// Validate fails the test if the validation layer reports anything before its end. Open calls it.
func Validate(t testing.TB) {
	t.Cleanup(func() {
		if messages := validation.take(); messages != "" {
			t.Errorf("the Vulkan validation layer reported:\n%s", messages)
		}
	})
}

// checkLayerLoaded is needed because the Vulkan loader ignores a layer that is not installed.
func checkLayerLoaded() error {
	if validation == nil {
		return nil
	}
	maps, err := os.ReadFile("/proc/self/maps")
	if err == nil && !bytes.Contains(maps, []byte("libVkLayer_khronos_validation")) {
		return errors.New("the Vulkan validation layer is not loaded: install it, or set CLINKER_TEST_VALIDATE=0")
	}
	return err
}
