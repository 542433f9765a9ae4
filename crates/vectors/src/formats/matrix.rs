//! What npy and safetensors share: a bare matrix, whose words are listed one a line in a file
//! beside it.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bytemuck::pod_read_unaligned;
use half::{bf16, f16};
use phrasemark_io::internal::Context;
use phrasemark_io::{Error, Lines, Result};

use super::collector::{Header, RowCollector, read_row};
use crate::table::Vectors;

/// How a matrix stores its numbers.
#[derive(Clone, Copy)]
pub(super) enum Precision {
    /// Whole numbers with no scale, as model2vec quantises them.
    I8,
    F16,
    Bf16,
    F32,
    F64,
}

impl Precision {
    /// The bytes of one number.
    pub fn size(self) -> usize {
        match self {
            Self::I8 => 1,
            Self::F16 | Self::Bf16 => 2,
            Self::F32 => 4,
            Self::F64 => 8,
        }
    }

    /// Fills `row`. `scratch` holds the bytes that need converting.
    pub fn read_row(
        self,
        reader: &mut impl Read,
        row: &mut [f32],
        scratch: &mut Vec<u8>,
    ) -> io::Result<()> {
        let convert: fn(&[u8]) -> f32 = match self {
            Self::F32 => return read_row(reader, row),
            Self::I8 => |bytes| f32::from(bytes[0].cast_signed()),
            Self::F16 => |bytes| f16::from_bits(pod_read_unaligned(bytes)).to_f32(),
            Self::Bf16 => |bytes| bf16::from_bits(pod_read_unaligned(bytes)).to_f32(),
            Self::F64 => |bytes| pod_read_unaligned::<f64>(bytes) as f32,
        };
        scratch.resize(self.size() * row.len(), 0);
        reader.read_exact(scratch)?;
        for (value, bytes) in row.iter_mut().zip(scratch.chunks(self.size())) {
            *value = convert(bytes);
        }
        Ok(())
    }
}

/// Where a matrix lies in its file, by the file's header.
#[derive(Clone, Copy)]
pub(super) struct MatrixLayout {
    /// The offset of its first number, in bytes.
    pub start: u64,
    pub rows: u64,
    pub dim: u64,
    pub precision: Precision,
}

/// The file that lists a matrix's words.
pub(super) fn word_list_path(matrix: &Path) -> PathBuf {
    let beside_path = matrix.with_added_extension("words");
    // Writing follows a symbolic link, so the list goes beside the link's target.
    if matrix.is_symlink()
        && let Ok(target) = matrix.canonicalize()
    {
        let beside_target = target.with_added_extension("words");
        if beside_target.exists() || !beside_path.exists() {
            return beside_target;
        }
    }
    beside_path
}

pub(super) fn not_one_matrix(path: &Path) -> Error {
    let wanted = "just one matrix, of little-endian 16-, 32- or 64-bit floats in row order";
    Error::in_file(
        path,
        format!("is damaged, or does not hold {wanted}; save it that way"),
    )
}

/// Reads the numbers that follow a matrix's header, and pairs each row with a word of the list.
pub(super) fn read_matrix(
    mut reader: impl Read,
    header: Header,
    precision: Precision,
    mut rows: RowCollector,
) -> Result<Vectors> {
    rows.set_dim(header.dim)?;
    let list = word_list_path(rows.path());
    if !list.exists() {
        let problem = format!(
            "holds no words; list them, one a line, in {}",
            list.display()
        );
        return Err(Error::in_file(rows.path(), problem));
    }
    let mut lines = Lines::open(&list)?;
    let mut row = vec![0.0; rows.dim()];
    let mut scratch = Vec::new();
    let mut listed = 0;
    while let Some(line) = lines.read()? {
        if line.text.is_empty() {
            continue;
        }
        listed += 1;
        if listed <= header.words {
            precision
                .read_row(&mut reader, &mut row, &mut scratch)
                .context("read it", rows.path())?;
            rows.add(line.text, &row, None)?;
        }
    }
    if listed != header.words {
        let problem = format!(
            "lists {listed} words for a matrix of {} rows; give one a line, with no title",
            header.words
        );
        return Err(Error::in_file(list, problem));
    }
    // A compressed stream's checksum lies at its end.
    io::copy(&mut reader, &mut io::sink()).context("read it", rows.path())?;
    rows.finish()
}
