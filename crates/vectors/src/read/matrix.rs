//! A bare matrix, as npy or safetensors, whose words are listed one a line in a file beside it.

use std::io::{self, Read};

use npyz::{DType, NpyHeader, Order};
use phrasemark_io::{Context, Error, Input, Lines, Result};
use safetensors::Dtype;
use safetensors::tensor::Metadata;

use super::rows::{Rows, read_row};
use crate::Format;

/// The header of one matrix takes about a hundred bytes.
const MAX_HEADER: u64 = 1 << 16;

fn not_one_matrix(rows: &Rows) -> Error {
    let wanted = "just one matrix, of little-endian float32 or float64 in row order";
    Error::in_file(&rows.path, format!("is damaged, or does not hold {wanted}; save it that way"))
}

pub(super) fn read_npy(input: Input, rows: &mut Rows) -> Result<()> {
    // Later versions state a longer header, which the parser would set memory aside for, and
    // that parser backtracks over brackets within brackets.
    let stated =
        input.head().get(6..10).filter(|start| start[0] == 1).map(|start| u16::from_le_bytes([start[2], start[3]]));
    let text = stated.and_then(|length| input.head().get(10..10 + usize::from(length)));
    if text.is_none_or(|text| text.iter().filter(|byte| b"([{".contains(byte)).count() != 2) {
        return Err(not_one_matrix(rows));
    }
    let mut reader = input.into_reader();
    let header = NpyHeader::from_reader(&mut reader).map_err(|_| not_one_matrix(rows))?;
    match (header.dtype(), header.shape(), header.order()) {
        (DType::Plain(kind), &[words, dim], Order::C) if matches!(&*kind.to_string(), "<f4" | "<f8") => {
            read_values(reader, [words, dim], kind.size_field() == 8, rows)
        }
        _ => Err(not_one_matrix(rows)),
    }
}

pub(super) fn read_safetensors(input: Input, rows: &mut Rows) -> Result<()> {
    let (mut reader, mut length) = (input.into_reader(), [0; 8]);
    reader.read_exact(&mut length).context("read it", &rows.path)?;
    let json = reader.by_ref().take(u64::from_le_bytes(length).min(MAX_HEADER));
    let header: Metadata = serde_json::from_reader(json).map_err(|_| not_one_matrix(rows))?;
    match header.tensors().into_values().collect::<Vec<_>>()[..] {
        [only] if only.shape.len() == 2 && matches!(only.dtype, Dtype::F32 | Dtype::F64) => {
            read_values(reader, [only.shape[0] as u64, only.shape[1] as u64], only.dtype == Dtype::F64, rows)
        }
        _ => Err(not_one_matrix(rows)),
    }
}

fn read_values(mut reader: impl Read, [words, dim]: [u64; 2], doubles: bool, rows: &mut Rows) -> Result<()> {
    rows.start(None, dim)?;
    let list = Format::words_beside(&rows.path);
    if !list.exists() {
        return Err(Error::in_file(
            &rows.path,
            format!("holds no words; list them, one a line, in {}", list.display()),
        ));
    }
    let (mut lines, mut row, mut wide) = (Lines::open(&list)?, vec![0.0; rows.dim], vec![0.0_f64; rows.dim]);
    let mut listed = 0;
    while let Some(line) = lines.read()? {
        listed += u64::from(!line.text.is_empty());
        if line.text.is_empty() || listed > words {
            continue;
        } else if doubles {
            reader.read_exact(bytemuck::cast_slice_mut(&mut wide)).context("read it", &rows.path)?;
            row.iter_mut().zip(&wide).for_each(|(value, wide)| *value = *wide as f32);
        } else {
            read_row(&mut reader, &mut row).context("read it", &rows.path)?;
        }
        rows.add(line.text, &row, None)?;
    }
    if listed != words {
        return Err(Error::in_file(
            list,
            format!("lists {listed} words for a matrix of {words} rows; give one a line, with no title"),
        ));
    }
    // A compressed stream's checksum lies at its end.
    io::copy(&mut reader, &mut io::sink()).context("read it", &rows.path).map(drop)
}
