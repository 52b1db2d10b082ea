// Package trace writes the timeline that CLINKER_TRACE asks for, in the JSON form of the Trace Event Format.
//
// Each span is written at once, and the format needs no closing bracket, so the trace of a process that crashed opens too.
package trace

import (
	"encoding/json"
	"os"
	"sync"

	"golang.org/x/sys/unix"

	"clinker/icd/guest"
	"clinker/sync/queue"
)

var (
	// On does not change after Start.
	On bool

	mu        sync.Mutex
	file      *os.File
	separator = "[\n"
	// tracks numbers the named tracks, from beyond the ids of threads.
	tracks = map[string]int{}
)

const firstTrack = 1 << 23

// Start opens the file, if the setting names one.
func Start() {
	path := guest.Getenv("CLINKER_TRACE")
	if path == "" {
		return
	}
	var err error
	if file, err = os.Create(path); err != nil {
		guest.Warn("no trace: " + err.Error())
		return
	}
	On = true
	write(event{Name: "process_name", Phase: "M", Details: Details{"name": "Clinker"}})
}

// Details are shown beside a span's name.
type Details map[string]any

// Span is a stretch of time, by queue.Now's clock.
type Span struct {
	// Track is empty for the calling thread's.
	Track, Category, Name string
	Start, End            uint64
	Details               Details
}

type event struct {
	Name     string  `json:"name"`
	Category string  `json:"cat,omitempty"`
	Phase    string  `json:"ph"`
	Start    float64 `json:"ts"`
	Duration float64 `json:"dur"`
	Process  int     `json:"pid"`
	Thread   int     `json:"tid"`
	Details  Details `json:"args,omitempty"`
}

// Since writes a span of the calling thread that ends now.
func Since(start uint64, category, name string, details Details) {
	Span{Category: category, Name: name, Start: start, End: queue.Now(), Details: details}.Write()
}

// Write adds the span to the trace, if there is one.
func (s Span) Write() {
	mu.Lock()
	defer mu.Unlock()
	thread, known := tracks[s.Track]
	switch {
	case s.Track == "":
		thread = unix.Gettid()
	case !known:
		thread = firstTrack + len(tracks)
		tracks[s.Track] = thread
		write(event{Name: "thread_name", Phase: "M", Thread: thread, Details: Details{"name": s.Track}})
	}
	write(event{Name: s.Name, Category: s.Category, Phase: "X", Start: float64(s.Start) / 1e3, Duration: float64(s.End-s.Start) / 1e3, Thread: thread, Details: s.Details})
}

func write(e event) {
	if file == nil {
		return
	}
	e.Process = os.Getpid()
	text, err := json.Marshal(e)
	if err == nil {
		_, err = file.Write(append([]byte(separator), text...))
	}
	if separator = ",\n"; err != nil {
		guest.Warn("the trace ends here: " + err.Error())
		file.Close()
		file = nil
	}
}

// Close ends the trace.
func Close() {
	mu.Lock()
	defer mu.Unlock()
	if file != nil {
		_, _ = file.WriteString("\n]\n") // The trace opens without it.
		file.Close()
		file = nil
	}
}
