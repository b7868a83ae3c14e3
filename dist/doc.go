// Package dist solves systems whose rows are spread over the processes of an MPI job, and
// lets those processes, the ranks, communicate. It loads the MPI that the machine has: Open MPI,
// MPICH or one of its relatives, or any library with the standard ABI.
//
// A program is a function given to [Main], and is started by mpiexec or srun:
//
//	func main() {
//		dist.Main(func(ctx context.Context, world *dist.Comm) error {
//			sum := []int{world.Rank()}
//			return dist.AllReduce(world, sum, dist.Sum)
//		})
//	}
//
// # Systems
//
// A [Partition] gives each rank a range of rows. The ranks add their entries to a [COO] each, and
// [NewCSR] makes one matrix of them. [CG], [BiCGSTAB], [GMRES] and [MINRES] solve for a [Vector],
// with the options of package solve and a [Preconditioner] such as [Jacobi] or [AMG]. [Auto]
// chooses among them, and a [System] keeps its choice and set-up for many right-hand sides.
//
// # Collective calls
//
// Every rank of a [Comm] makes its collective calls, in the same order. Each call first checks
// that. If the ranks' calls differ, or one rank's arguments are bad, all get the same error and
// none is left waiting. [Comm.Agree] does the same for a program's own errors.
//
// # Goroutines
//
// Any goroutine may communicate, and one that waits holds up no other. Goroutines that make
// collective calls side by side need a Comm each, from [Comm.Split], to keep those in order.
//
// # Choice of library
//
// The library is the one installed with the launcher that started the process. $BASALT_MPI
// names another, by its file, its folder or its installation. A waiting rank polls for 2 ms,
// or for 20 µs if the ranks outnumber the processors, and then sleeps between polls;
// $BASALT_MPI_SPIN sets that time, as in "500us".
package dist
