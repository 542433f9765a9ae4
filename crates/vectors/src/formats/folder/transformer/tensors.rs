//! A safetensors file of many tensors, of which only those that are asked for are read.

use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use phrasemark_io::internal::Context;
use phrasemark_io::{Error, Result};
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};

use crate::formats::folder::matrix_file::MatrixFile;
use crate::formats::folder::part;
use crate::formats::matrix::{MatrixLayout, Precision};
use crate::formats::safetensors::float_precision;

/// The format's own limit on its header, in bytes.
const MAX_HEADER: u64 = 100_000_000;

pub(super) struct TensorFile {
    path: PathBuf,
    metadata: Metadata,
    /// The end of the header, from which the tensors' offsets count.
    data_start: u64,
}

impl TensorFile {
    /// Reads the header, and checks that the file holds all that it lists.
    pub fn open(path: &Path) -> Result<Self> {
        let mut file = part::open(path)?;
        let file_length = file.metadata().context("read it", path)?.len();
        let mut length_bytes = [0; 8];
        file.read_exact(&mut length_bytes)
            .context("read it", path)?;
        let header_length = u64::from_le_bytes(length_bytes);
        if header_length > MAX_HEADER {
            return Err(part::damaged(path, "it has no safetensors header"));
        }
        let metadata: Metadata = serde_json::from_reader(BufReader::new(file.take(header_length)))
            .map_err(|error| part::damaged(path, error))?;
        let data_start = length_bytes.len() as u64 + header_length;
        if data_start.saturating_add(metadata.data_len() as u64) > file_length {
            return Err(part::damaged(path, "it is shorter than its header says"));
        }
        Ok(Self {
            path: path.into(),
            metadata,
            data_start,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn names(&self) -> Vec<String> {
        self.metadata.offset_keys()
    }

    pub fn has(&self, name: &str) -> bool {
        self.metadata.info(name).is_some()
    }

    pub fn matrix(&self, name: &str) -> Result<MatrixFile> {
        let tensor = self.info(name)?;
        let precision = match tensor.dtype {
            Dtype::I8 => Some(Precision::I8),
            other => float_precision(other),
        };
        let (&[rows, dim], Some(precision)) = (&tensor.shape[..], precision) else {
            return Err(self.unsupported(name, tensor, "a matrix of floats"));
        };
        let layout = MatrixLayout {
            start: self.start_of(tensor),
            rows: rows as u64,
            dim: dim as u64,
            precision,
        };
        MatrixFile::open(&self.path, layout)
    }

    /// Reads a tensor of one dimension.
    pub fn floats(&self, name: &str) -> Result<Vec<f32>> {
        let tensor = self.info(name)?;
        let (&[length], Some(precision)) = (&tensor.shape[..], float_precision(tensor.dtype))
        else {
            return Err(self.unsupported(name, tensor, "a list of floats"));
        };
        let bytes = self.bytes(tensor)?;
        let mut values = vec![0.0; length];
        precision
            .read_row(&mut &bytes[..], &mut values, &mut Vec::new())
            .context("read it", &self.path)?;
        Ok(values)
    }

    /// Reads a tensor of one dimension, whose numbers are rows of a matrix.
    pub fn indices(&self, name: &str) -> Result<Vec<u64>> {
        let tensor = self.info(name)?;
        let is_signed = matches!(
            tensor.dtype,
            Dtype::I8 | Dtype::I16 | Dtype::I32 | Dtype::I64
        );
        let is_unsigned = matches!(
            tensor.dtype,
            Dtype::U8 | Dtype::U16 | Dtype::U32 | Dtype::U64
        );
        if tensor.shape.len() != 1 || !(is_signed || is_unsigned) {
            return Err(self.unsupported(name, tensor, "a list of integers"));
        }
        let width = tensor.dtype.bitsize() / 8;
        let mut indices = Vec::new();
        for number in self.bytes(tensor)?.chunks_exact(width) {
            if is_signed && number[width - 1].cast_signed() < 0 {
                let cause = format!("`{name}` holds a negative row");
                return Err(part::damaged(&self.path, cause));
            }
            let mut widened = [0; 8];
            widened[..width].copy_from_slice(number);
            indices.push(u64::from_le_bytes(widened));
        }
        Ok(indices)
    }

    fn info(&self, name: &str) -> Result<&TensorInfo> {
        self.metadata
            .info(name)
            .ok_or_else(|| part::mismatched(&self.path, format!("has no tensor `{name}`")))
    }

    fn start_of(&self, tensor: &TensorInfo) -> u64 {
        let (start, _) = tensor.data_offsets;
        self.data_start + start as u64
    }

    fn bytes(&self, tensor: &TensorInfo) -> Result<Vec<u8>> {
        let (start, end) = tensor.data_offsets;
        let mut bytes = vec![0; end - start];
        let mut file = part::open(&self.path)?;
        file.seek(SeekFrom::Start(self.start_of(tensor)))
            .context("read it", &self.path)?;
        file.read_exact(&mut bytes).context("read it", &self.path)?;
        Ok(bytes)
    }

    fn unsupported(&self, name: &str, tensor: &TensorInfo, wanted: &str) -> Error {
        let problem = format!(
            "its tensor `{name}` is {} of shape {:?}, and not {wanted}; use the model as it was \
             before any quantising or packing",
            tensor.dtype, tensor.shape
        );
        Error::in_file(&self.path, problem)
    }
}
