//! safetensors, holding one matrix: the header's length as a `u64`, the header as JSON, and the
//! numbers.

use std::io::{self, Read, Write};

use phrasemark_io::internal::Context;
use phrasemark_io::{Input, Result};
use safetensors::Dtype;
use safetensors::tensor::Metadata;
use serde_json::json;

use super::collector::{Header, RowCollector};
use super::matrix::{Precision, not_one_matrix, read_matrix};
use super::spec::{Spec, WordStorage};
use crate::table::Vectors;

/// The longest header, in bytes. That of one matrix takes about a hundred.
const MAX_HEADER: u64 = 1 << 16;
/// The header is padded with spaces to a multiple of this, so that the numbers are aligned.
const ALIGNMENT: usize = 8;

pub(super) const SPEC: Spec = Spec {
    name: "safetensors",
    extension: Some("safetensors"),
    has_signature: Some(|head| matches!(head, [_, _, _, _, 0, 0, 0, 0, b'{', ..])),
    words: WordStorage::SeparateList,
    keeps_subwords: false,
    read,
    write,
};

/// The precision of a type, if it is one of the floats that are read.
pub(super) fn float_precision(dtype: Dtype) -> Option<Precision> {
    match dtype {
        Dtype::F16 => Some(Precision::F16),
        Dtype::BF16 => Some(Precision::Bf16),
        Dtype::F32 => Some(Precision::F32),
        Dtype::F64 => Some(Precision::F64),
        _ => None,
    }
}

fn read(input: Input, rows: RowCollector) -> Result<Vectors> {
    let unsupported = || not_one_matrix(rows.path());
    let mut reader = input.into_reader();
    let mut length = [0; 8];
    reader
        .read_exact(&mut length)
        .context("read it", rows.path())?;
    let json = reader
        .by_ref()
        .take(u64::from_le_bytes(length).min(MAX_HEADER));
    let metadata: Metadata = serde_json::from_reader(json).map_err(|_| unsupported())?;
    let tensors: Vec<_> = metadata.tensors().into_values().collect();
    let [tensor] = tensors[..] else {
        return Err(unsupported());
    };
    let [words, dim] = tensor.shape[..] else {
        return Err(unsupported());
    };
    let precision = float_precision(tensor.dtype).ok_or_else(unsupported)?;
    let header = Header {
        words: words as u64,
        dim: dim as u64,
    };
    read_matrix(reader, header, precision, rows)
}

/// The safetensors crate is not used here, since it would first copy the whole file into memory.
fn write(vectors: &Vectors, out: &mut dyn Write) -> io::Result<()> {
    let bytes: &[u8] = bytemuck::cast_slice(vectors.values());
    let matrix = json!({
        "dtype": "F32",
        "shape": [vectors.len(), vectors.dim()],
        "data_offsets": [0, bytes.len()],
    });
    let header = json!({ "vectors": matrix }).to_string();
    let length = header.len().next_multiple_of(ALIGNMENT);
    out.write_all(&(length as u64).to_le_bytes())?;
    write!(out, "{header:length$}")?;
    out.write_all(bytes)
}
