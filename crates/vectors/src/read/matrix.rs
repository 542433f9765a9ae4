//! A bare matrix, as npy or safetensors, whose words are listed one a line in a file beside it.

use std::io::{self, Read};

use bytemuck::pod_read_unaligned;
use half::{bf16, f16};
use npyz::{DType, NpyHeader, Order};
use phrasemark_io::{Context, Error, Input, Lines, Result};
use safetensors::Dtype;
use safetensors::tensor::Metadata;

use super::rows::{Rows, read_row};
use crate::Format;

/// The header of one matrix takes about a hundred bytes.
const MAX_HEADER: u64 = 1 << 16;

/// How a matrix stores its numbers.
#[derive(Clone, Copy)]
enum Precision {
    Half,
    Brain,
    Single,
    Double,
}

impl Precision {
    /// Fills `row`. `bytes` is scratch space.
    fn read(self, reader: &mut impl Read, row: &mut [f32], bytes: &mut Vec<u8>) -> io::Result<()> {
        let (size, convert): (usize, fn(&[u8]) -> f32) = match self {
            Self::Single => return read_row(reader, row),
            Self::Half => (2, |bytes| {
                f16::from_bits(pod_read_unaligned(bytes)).to_f32()
            }),
            Self::Brain => (2, |bytes| {
                bf16::from_bits(pod_read_unaligned(bytes)).to_f32()
            }),
            Self::Double => (8, |bytes| pod_read_unaligned::<f64>(bytes) as f32),
        };
        bytes.resize(size * row.len(), 0);
        reader.read_exact(bytes)?;
        for (value, bytes) in row.iter_mut().zip(bytes.chunks(size)) {
            *value = convert(bytes);
        }
        Ok(())
    }
}

fn not_one_matrix(rows: &Rows) -> Error {
    let wanted = "just one matrix, of little-endian 16-, 32- or 64-bit floats in row order";
    Error::in_file(
        &rows.path,
        format!("is damaged, or does not hold {wanted}; save it that way"),
    )
}

pub(super) fn read_npy(input: Input, rows: &mut Rows) -> Result<()> {
    // Later versions state a longer header, which the parser would set memory aside for, and
    // that parser backtracks over brackets within brackets.
    let stated = input
        .head()
        .get(6..10)
        .filter(|start| start[0] == 1)
        .map(|start| u16::from_le_bytes([start[2], start[3]]));
    let text = stated.and_then(|length| input.head().get(10..10 + usize::from(length)));
    if text.is_none_or(|text| text.iter().filter(|byte| b"([{".contains(byte)).count() != 2) {
        return Err(not_one_matrix(rows));
    }
    let mut reader = input.into_reader();
    let header = NpyHeader::from_reader(&mut reader).map_err(|_| not_one_matrix(rows))?;
    let (DType::Plain(kind), &[words, dim], Order::C) =
        (header.dtype(), header.shape(), header.order())
    else {
        return Err(not_one_matrix(rows));
    };
    let precision = match &*kind.to_string() {
        "<f2" => Precision::Half,
        "<f4" => Precision::Single,
        "<f8" => Precision::Double,
        _ => return Err(not_one_matrix(rows)),
    };
    read_values(reader, [words, dim], precision, rows)
}

pub(super) fn read_safetensors(input: Input, rows: &mut Rows) -> Result<()> {
    let (mut reader, mut length) = (input.into_reader(), [0; 8]);
    reader
        .read_exact(&mut length)
        .context("read it", &rows.path)?;
    let json = reader
        .by_ref()
        .take(u64::from_le_bytes(length).min(MAX_HEADER));
    let header: Metadata = serde_json::from_reader(json).map_err(|_| not_one_matrix(rows))?;
    let [only] = header.tensors().into_values().collect::<Vec<_>>()[..] else {
        return Err(not_one_matrix(rows));
    };
    let [words, dim] = only.shape[..] else {
        return Err(not_one_matrix(rows));
    };
    let precision = match only.dtype {
        Dtype::F16 => Precision::Half,
        Dtype::BF16 => Precision::Brain,
        Dtype::F32 => Precision::Single,
        Dtype::F64 => Precision::Double,
        _ => return Err(not_one_matrix(rows)),
    };
    read_values(reader, [words as u64, dim as u64], precision, rows)
}

fn read_values(
    mut reader: impl Read,
    [words, dim]: [u64; 2],
    precision: Precision,
    rows: &mut Rows,
) -> Result<()> {
    rows.start(None, dim)?;
    let list = Format::words_beside(&rows.path);
    if !list.exists() {
        return Err(Error::in_file(
            &rows.path,
            format!(
                "holds no words; list them, one a line, in {}",
                list.display()
            ),
        ));
    }
    let mut lines = Lines::open(&list)?;
    let mut row = vec![0.0; rows.dim];
    let mut bytes = Vec::new();
    let mut listed = 0;
    while let Some(line) = lines.read()? {
        listed += u64::from(!line.text.is_empty());
        if line.text.is_empty() || listed > words {
            continue;
        }
        precision
            .read(&mut reader, &mut row, &mut bytes)
            .context("read it", &rows.path)?;
        rows.add(line.text, &row, None)?;
    }
    if listed != words {
        return Err(Error::in_file(
            list,
            format!(
                "lists {listed} words for a matrix of {words} rows; give one a line, with no title"
            ),
        ));
    }
    // A compressed stream's checksum lies at its end.
    io::copy(&mut reader, &mut io::sink())
        .context("read it", &rows.path)
        .map(drop)
}
