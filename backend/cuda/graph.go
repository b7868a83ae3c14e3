package cuda

import (
	"errors"
	"runtime"
	"slices"
	"unsafe"

	"github.com/basalt-go/basalt/internal/driver"
)

// recording lists launches, and runs them as a CUDA graph. The graph is built
// from kernel nodes: capturing the stream would take in other goroutines' work.
type recording struct {
	launches []launch
	changed  bool // since the last Launch
	graph    *graph
}

// graph is an executable graph. The device's lock guards it.
type graph struct {
	device   *device
	exec     uintptr
	launches []launch // what exec does
}

func (d *device) NewRecording() driver.Recording {
	r := &recording{changed: true, graph: &graph{device: d}}
	runtime.AddCleanup(r, (*graph).free, r.graph)
	return r
}

func (r *recording) Wait() error { return r.graph.device.Wait() }
func (r *recording) Reset()      { r.launches, r.changed = r.launches[:0], true }
func (r *recording) Free()       { r.graph.free() }

func (r *recording) Launch() error {
	if len(r.launches) == 0 {
		return nil
	}
	g, d := r.graph, r.graph.device
	if d.debug { // one by one, so that an error names its kernel
		for i := range r.launches {
			if err := d.queue(d, &r.launches[i]); err != nil {
				return err
			}
		}
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(r.launches) != len(g.launches) || r.changed && !slices.Equal(r.launches, g.launches) {
		if err := errors.Join(g.destroy(), g.build(r.launches)); err != nil {
			return err
		}
	}
	r.changed = false
	return d.call(d.cu.graphLaunch, g.exec, d.stream)
}

// kernelNode is CUDA_KERNEL_NODE_PARAMS_v1.
type kernelNode struct {
	function      uintptr
	grid, block   [3]uint32
	sharedBytes   uint32
	params, extra uintptr
}

func (g *graph) build(launches []launch) (err error) {
	d := g.device
	var template, previous, node, dependencies uintptr
	if err := d.callOut(d.cu.graphCreate, uintptr(unsafe.Pointer(&template)), 0); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.call(d.cu.graphDestroy, template)) }()
	for i := range launches {
		blocks, params, err := d.stage(&launches[i])
		if err != nil {
			return err
		}
		kernel := kernelNode{
			function: launches[i].function.handle, params: params,
			grid: [3]uint32{uint32(blocks), 1, 1}, block: [3]uint32{blockThreads, 1, 1},
		}
		if err := d.callOut(d.cu.graphAddKernelNode, uintptr(unsafe.Pointer(&node)), template,
			uintptr(unsafe.Pointer(&previous)), dependencies, uintptr(unsafe.Pointer(&kernel))); err != nil {
			d.retire(launches[i].function, err)
			return err
		}
		previous, dependencies = node, 1
	}
	if err := d.callOut(d.cu.graphInstantiate, uintptr(unsafe.Pointer(&g.exec)), template, 0); err != nil {
		for i := range launches {
			d.retire(launches[i].function, err)
		}
		return err
	}
	g.launches, d.graphs[g] = slices.Clone(launches), struct{}{}
	return nil
}

func (g *graph) free() {
	g.device.mu.Lock()
	defer g.device.mu.Unlock()
	_ = g.destroy() // it fails only on a lost context, which every later call reports
}

// destroy lets a launch that is under way finish.
func (g *graph) destroy() error {
	exec, d := g.exec, g.device
	if exec == 0 {
		return nil
	}
	g.exec, g.launches = 0, nil
	delete(d.graphs, g)
	return d.call(d.cu.graphExecDestroy, exec)
}
