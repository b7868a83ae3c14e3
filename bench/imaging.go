package main

import (
	"math/rand/v2"

	"github.com/basalt-go/basalt/bench/internal/python"
	"github.com/basalt-go/basalt/imaging"
	"github.com/basalt-go/basalt/internal/elem"
)

// The size of a 4K frame, and the distance between the samples that are compared.
const frameWidth, frameHeight, comparedStep = 3840, 2160, 101

func imagingBenchmarks() []benchmark {
	return []benchmark{
		// SciPy truncates integers after each of the two passes.
		gaussianBenchmark[uint8]("rgb", 3, 2), gaussianBenchmark[float32]("gray", 1, 1e-3),
		resizeBenchmark[uint8]("linear-down/rgb", 3, 1920, 1080, imaging.Linear, 1, 1),
		resizeBenchmark[float32]("linear-up/gray", 1, 4800, 2700, imaging.Linear, 1, 1e-3),
		resizeBenchmark[uint8]("spline-down/gray", 1, 1920, 1080, imaging.Spline, 3, 1),
	}
}

func gaussianBenchmark[T imaging.Sample](name string, channels int, slack float64) benchmark {
	const sigma = 2
	return imagingBenchmark("gaussian/"+name, "Gaussian blur of a 4K image, σ = 2", "gaussian", python.Args{"sigma": sigma}, channels, frameWidth, frameHeight, slack,
		func(dst, src *imaging.Image[T]) error { return imaging.Gaussian(dst, src, sigma, imaging.Reflect) })
}

func resizeBenchmark[T imaging.Sample](name string, channels, width, height int, how imaging.Interpolation, order int, slack float64) benchmark {
	return imagingBenchmark("resize/"+name, "a 4K image resized to "+shapeName([]int{width, height}), "zoom", python.Args{"order": order}, channels, width, height, slack,
		func(dst, src *imaging.Image[T]) error { return imaging.Resize(dst, src, how) })
}

func imagingBenchmark[T imaging.Sample](name, work, job string, args python.Args, channels, width, height int, slack float64, run func(dst, src *imaging.Image[T]) error) benchmark {
	return benchmark{"cpu/imaging/" + name + "/" + elem.Name[T](), work, "scipy.ndimage", 3, "", func(t *trial) figures {
		d, samples := t.device("cpu"), make([]T, frameWidth*frameHeight*channels)
		for i := range samples {
			samples[i] = T(rand.Uint32() % 256)
		}
		src, dst := must(imaging.ImageOf(d, frameWidth, frameHeight, channels, samples)), must(imaging.NewImage[T](d, width, height, channels))
		t.atEnd(src.Free)
		t.atEnd(dst.Free)
		args["images"] = python.Args{
			"path": t.save(elem.Bytes(samples)), "dtype": elem.Name[T](), "step": comparedStep,
			"src": []int{frameHeight, frameWidth, channels}, "dst": []int{height, width, channels},
		}
		peer := t.remote(t.worker("ndimage_peer", 0), job, args)
		f := t.race(repeat(d, func() error { return run(dst, src) }), peer.run, 0)
		want, _ := peer.finish()
		var got []float64
		for i, all := 0, must(dst.ToSlice()); i < len(all); i += comparedStep {
			got = append(got, float64(all[i]))
		}
		check(agree(got, want, within(slack)))
		return f.withRate((len(samples)+width*height*channels)*elem.Size[T](), "GB/s")
	}}
}
