package cuda

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"unsafe"

	"github.com/basalt-go/basalt/internal/dl"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/nvidia"
)

// Constants of cuda.h.
const (
	statusInvalidValue   = 1
	statusOutOfMemory    = 2
	statusUnknown        = 999
	statusStubLibrary    = 34
	statusNoDevice       = 100
	statusNoBinaryForGPU = 209
	statusUnsupportedPTX = 222
	statusNotFound       = 500
	statusNotReady       = 600

	attributeMultiprocessors = 16
	attributeMajor           = 75
	attributeMinor           = 76

	streamNonBlocking  = 1
	eventWithoutTiming = 2
)

// api is the driver's library. Its functions are bound by the versioned names
// that cuda.h hides behind macros, and all exist in CUDA 12.0.
type api struct {
	gpus    int
	release int // the major release of CUDA that the driver is for

	init, driverGetVersion, getErrorName, getErrorString                         dl.Func
	deviceGetCount, deviceGet, deviceGetName, deviceGetAttribute, deviceTotalMem dl.Func
	primaryCtxRetain, primaryCtxRelease, ctxPush, ctxPop, ctxSynchronize         dl.Func
	streamCreate, streamDestroy, streamSynchronize                               dl.Func
	memAlloc, memFree, memHostAlloc, memFreeHost                                 dl.Func
	memcpyHtoD, memcpyDtoH, memcpyDtoD, memcpy2D, memset                         dl.Func
	moduleLoadData, moduleUnload, moduleGetFunction, occupancy, launchKernel     dl.Func
	graphCreate, graphAddKernelNode, graphInstantiate, graphDestroy, graphLaunch dl.Func
	graphExecDestroy                                                             dl.Func

	deviceGetUUID, memGetInfo, memHostRegister, memHostUnregister, pointerGetAttribute     dl.Func
	streamQuery, streamWaitEvent, streamGetCtx                                             dl.Func
	eventCreate, eventDestroy, eventRecord, eventQuery, eventSynchronize, eventElapsedTime dl.Func
	moduleLoadDataEx, moduleGetGlobal, funcGetAttribute, funcSetAttribute, bestBlockSize   dl.Func
	// funcGetParamInfo is zero before CUDA 12.4.
	funcGetParamInfo dl.Func
}

func (cu *api) symbols() map[string]*dl.Func {
	return map[string]*dl.Func{
		"cuInit": &cu.init, "cuDriverGetVersion": &cu.driverGetVersion,
		"cuGetErrorName": &cu.getErrorName, "cuGetErrorString": &cu.getErrorString,
		"cuDeviceGetCount": &cu.deviceGetCount, "cuDeviceGet": &cu.deviceGet, "cuDeviceGetName": &cu.deviceGetName,
		"cuDeviceGetAttribute": &cu.deviceGetAttribute, "cuDeviceTotalMem_v2": &cu.deviceTotalMem,
		"cuDevicePrimaryCtxRetain": &cu.primaryCtxRetain, "cuDevicePrimaryCtxRelease_v2": &cu.primaryCtxRelease,
		"cuCtxPushCurrent_v2": &cu.ctxPush, "cuCtxPopCurrent_v2": &cu.ctxPop, "cuCtxSynchronize": &cu.ctxSynchronize,
		"cuStreamCreate": &cu.streamCreate, "cuStreamDestroy_v2": &cu.streamDestroy, "cuStreamSynchronize": &cu.streamSynchronize,
		"cuMemAlloc_v2": &cu.memAlloc, "cuMemFree_v2": &cu.memFree, "cuMemHostAlloc": &cu.memHostAlloc, "cuMemFreeHost": &cu.memFreeHost,
		"cuMemcpyHtoDAsync_v2": &cu.memcpyHtoD, "cuMemcpyDtoHAsync_v2": &cu.memcpyDtoH, "cuMemcpyDtoDAsync_v2": &cu.memcpyDtoD,
		"cuMemcpy2DAsync_v2": &cu.memcpy2D, "cuMemsetD8Async": &cu.memset,
		"cuModuleLoadData": &cu.moduleLoadData, "cuModuleUnload": &cu.moduleUnload, "cuModuleGetFunction": &cu.moduleGetFunction,
		"cuOccupancyMaxActiveBlocksPerMultiprocessor": &cu.occupancy, "cuLaunchKernel": &cu.launchKernel,
		"cuGraphCreate": &cu.graphCreate, "cuGraphAddKernelNode": &cu.graphAddKernelNode,
		"cuGraphInstantiateWithFlags": &cu.graphInstantiate, "cuGraphDestroy": &cu.graphDestroy,
		"cuGraphLaunch": &cu.graphLaunch, "cuGraphExecDestroy": &cu.graphExecDestroy,

		"cuDeviceGetUuid_v2": &cu.deviceGetUUID, "cuMemGetInfo_v2": &cu.memGetInfo, "cuPointerGetAttribute": &cu.pointerGetAttribute,
		"cuMemHostRegister_v2": &cu.memHostRegister, "cuMemHostUnregister": &cu.memHostUnregister,
		"cuStreamQuery": &cu.streamQuery, "cuStreamWaitEvent": &cu.streamWaitEvent, "cuStreamGetCtx": &cu.streamGetCtx,
		"cuEventCreate": &cu.eventCreate, "cuEventDestroy_v2": &cu.eventDestroy, "cuEventRecord": &cu.eventRecord,
		"cuEventQuery": &cu.eventQuery, "cuEventSynchronize": &cu.eventSynchronize, "cuEventElapsedTime": &cu.eventElapsedTime,
		"cuModuleLoadDataEx": &cu.moduleLoadDataEx, "cuModuleGetGlobal_v2": &cu.moduleGetGlobal,
		"cuFuncGetAttribute": &cu.funcGetAttribute, "cuFuncSetAttribute": &cu.funcSetAttribute,
		"cuOccupancyMaxPotentialBlockSize": &cu.bestBlockSize,
	}
}

var loadDriver = sync.OnceValues(func() (*api, error) { return loadDriverFrom(nvidia.DriverFile()) })

func loadDriverFrom(path string) (*api, error) {
	library, err := dl.Open(path)
	if err != nil {
		return nil, fault.New(fault.ErrUnavailable, "no NVIDIA driver is installed (%v)", err)
	}
	cu := new(api)
	for name, f := range cu.symbols() {
		if *f, err = library.Func(name); err != nil {
			return nil, fault.New(fault.ErrUnavailable, "the NVIDIA driver is older than CUDA 12.0: %v", err)
		}
	}
	cu.funcGetParamInfo, _ = library.Func("cuFuncGetParamInfo")

	var version, gpus int32
	if err = cu.call(cu.init, 0); err == nil {
		err = errors.Join(cu.callOut(cu.driverGetVersion, uintptr(unsafe.Pointer(&version))),
			cu.callOut(cu.deviceGetCount, uintptr(unsafe.Pointer(&gpus))))
	}
	status, _ := errors.AsType[*Error](err)
	switch {
	case status != nil && status.Code == statusStubLibrary:
		return nil, fault.New(fault.ErrUnavailable, "no NVIDIA driver is installed: %s is the toolkit's stub", path)
	case status != nil && status.Code == statusNoDevice, err == nil && gpus == 0:
		hint := ""
		if visible, set := os.LookupEnv("CUDA_VISIBLE_DEVICES"); set {
			hint = fmt.Sprintf(" (CUDA_VISIBLE_DEVICES is %q)", visible)
		}
		return nil, fault.New(fault.ErrUnavailable, "the NVIDIA driver finds no GPU%s", hint)
	case err != nil:
		return nil, fmt.Errorf("%w: the NVIDIA driver does not start: %w", fault.ErrUnavailable, err)
	case version < nvidia.OldestDriver:
		return nil, fault.New(fault.ErrUnavailable, "the NVIDIA driver is for CUDA %d.%d; Basalt needs 12.0 or later",
			version/1000, version%1000/10)
	}
	cu.gpus, cu.release = int(gpus), int(version/1000)
	return cu, nil
}

// call calls f, and allocates nothing unless that fails. See dl.Func.Call for pointers.
func (cu *api) call(f dl.Func, args ...uintptr) error {
	if status := int32(f.Call(args...)); status != 0 {
		return cu.describe(f.Name, status)
	}
	return nil
}

// callOut is call for arguments written as uintptr(unsafe.Pointer(p)) of any p.
//
//go:uintptrescapes
//go:noinline
func (cu *api) callOut(f dl.Func, args ...uintptr) error { return cu.call(f, args...) }

func (cu *api) describe(call string, status int32) error {
	e := &Error{Call: call, Code: int(status), Name: "an unknown status"}
	if name := lookUpText(cu.getErrorName, status); name != "" {
		e.Name, e.Description = name, lookUpText(cu.getErrorString, status)
	}
	return e
}

func lookUpText(f dl.Func, status int32) string {
	var text *byte
	f.CallOut(uintptr(status), uintptr(unsafe.Pointer(&text))) // leaves nil for an unknown status
	return dl.String(text)
}
