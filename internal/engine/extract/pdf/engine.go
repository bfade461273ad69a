package pdf

import (
	"context"
	"io"
	"runtime"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	// maxReaders is how many files are read at once. Each has a PDFium of its own, which ends with the reading.
	maxReaders = 4
	// maxMemoryPages is 1 GiB for each of them.
	maxMemoryPages = 1 << 14
)

// engine is PDFium, compiled once for the process, when the first file needs it.
var engine struct {
	once sync.Once
	// ready is closed once pool or err is set.
	ready chan struct{}
	pool  pdfium.Pool
	err   error
}

// Prepare starts to compile PDFium, unless that has been done. cacheDir keeps the result for later processes.
func Prepare(cacheDir string) {
	engine.once.Do(func() {
		engine.ready = make(chan struct{})
		go start(cacheDir)
	})
}

func start(cacheDir string) {
	defer close(engine.ready)
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemoryPages).WithCloseOnContextDone(true)
	if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
		if engine.pool, err = compile(config.WithCompilationCache(cache)); err == nil {
			return
		}
	}
	// A cache that is damaged, or cannot be written, only costs time.
	engine.pool, engine.err = compile(config)
}

// newInstance waits for the compiler, and for a turn among the readers.
func newInstance(ctx context.Context, cacheDir string) (pdfium.Pdfium, error) {
	Prepare(cacheDir)
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case <-engine.ready:
	}
	if engine.err != nil {
		return nil, engine.err
	}
	return engine.pool.GetInstanceWithContext(ctx)
}

func compile(config wazero.RuntimeConfig) (pdfium.Pool, error) {
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
		MaxTotal: maxReaders, RuntimeConfig: config,
		// By default it would see the whole disk, and write to the standard output that a door owns.
		FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
}
