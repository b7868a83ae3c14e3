// Package matio reads and writes matrices, vectors and tensors: Matrix Market, NumPy's .npy,
// SciPy's sparse .npz, and tables of numbers as plain text, CSV or TSV. It also reads
// Harwell-Boeing and Rutherford-Boeing files. Any of them may be compressed with gzip.
//
// Every format can be read into every form:
//
//	form             from a file       from a Reader   to a file
//	*basalt.COO      ReadFile          Decode          WriteFile
//	slice            ReadVectorFile    DecodeVector    WriteVectorFile
//	*basalt.Dense    ReadDenseFile     DecodeDense     WriteDenseFile
//	*basalt.Tensor   ReadTensorFile    DecodeTensor    WriteTensorFile
//
// The same names without File take streams. An input's format is told from its content, never
// from its name; an output's is that of its extension, or of [WriteOptions]. A [Reader] shows
// the [Header] first, so that the element type can depend on it, and has [Reader.Warnings]
// about doubtful tables, which the Read functions refuse. [Convert] goes from one format to
// another. [DecodeParts] and [WriteVectorParts] serve data that need not fit in memory.
//
// Values are correctly rounded to the element type, and written values read
// back to the same bits. NaN and infinities are refused in both directions.
//
// # Errors
//
// A fault in a file is a [*ParseError] where a line is to blame. Errors match:
//
//   - [basalt.ErrInvalid] for malformed, truncated, damaged or ambiguous input;
//   - [errors.ErrUnsupported] for another format, or a value that the element type cannot hold;
//   - [basalt.ErrTooLarge] past a limit of [ReadOptions];
//   - [basalt.ErrOutOfMemory] for entries, or a dense matrix, that do not fit in memory;
//   - [basalt.ErrShape] for a matrix read as a vector, or a tensor read or written as a matrix.
//
// Errors of the operating system, or of the caller's reader or writer, are wrapped.
package matio
