//! NumPy's `.npy`, holding one matrix.

use std::io::{self, BufWriter, Read, Write};

use npyz::{DType, NpyHeader, Order, WriteOptions, WriterBuilder};
use phrasemark_io::internal::Context;
use phrasemark_io::{Input, Result};

use super::collector::{Header, RowCollector};
use super::matrix::{MatrixLayout, Precision, not_one_matrix, read_matrix};
use super::spec::{Spec, WordStorage};
use crate::table::Vectors;

const MAGIC: &[u8] = b"\x93NUMPY";

pub(super) const SPEC: Spec = Spec {
    name: "npy",
    extension: Some("npy"),
    has_signature: Some(|head| head.starts_with(MAGIC)),
    words: WordStorage::SeparateList,
    keeps_subwords: false,
    read,
    write,
};

/// Whether the header is safe to give to the parser.
///
/// After version 1 a header may state a huge length, which the parser would allocate. The parser
/// also backtracks over nested brackets, where a matrix has only its dictionary and its shape.
fn has_simple_header(head: &[u8]) -> bool {
    let Some([1, _minor_version, low, high, rest @ ..]) = head.get(MAGIC.len()..) else {
        return false;
    };
    let length = usize::from(u16::from_le_bytes([*low, *high]));
    let Some(text) = rest.get(..length) else {
        return false;
    };
    text.iter().filter(|byte| b"([{".contains(byte)).count() == 2
}

/// Parses the header at the start of `head`, if it is that of a matrix of floats in row order.
pub(super) fn parse_layout(head: &[u8]) -> Option<MatrixLayout> {
    if !has_simple_header(head) {
        return None;
    }
    let mut rest = head;
    let header = NpyHeader::from_reader(&mut rest).ok()?;
    let &[rows, dim] = header.shape() else {
        return None;
    };
    let DType::Plain(number_type) = header.dtype() else {
        return None;
    };
    let precision = match number_type.to_string().as_str() {
        "<f2" => Precision::F16,
        "<f4" => Precision::F32,
        "<f8" => Precision::F64,
        _ => return None,
    };
    if header.order() != Order::C {
        return None;
    }
    Some(MatrixLayout {
        start: (head.len() - rest.len()) as u64,
        rows,
        dim,
        precision,
    })
}

fn read(input: Input, rows: RowCollector) -> Result<Vectors> {
    let layout = parse_layout(input.head()).ok_or_else(|| not_one_matrix(rows.path()))?;
    let mut reader = input.into_reader();
    io::copy(&mut reader.by_ref().take(layout.start), &mut io::sink())
        .context("read it", rows.path())?;
    let header = Header {
        words: layout.rows,
        dim: layout.dim,
    };
    read_matrix(reader, header, layout.precision, rows)
}

fn write(vectors: &Vectors, out: &mut dyn Write) -> io::Result<()> {
    let shape = [vectors.len() as u64, vectors.dim() as u64];
    let mut writer = WriteOptions::new()
        .default_dtype()
        .shape(&shape)
        .writer(BufWriter::new(out))
        .begin_nd()?;
    writer.extend(vectors.values().iter().copied())?;
    writer.finish()
}
