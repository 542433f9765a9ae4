//! Writes a split's rows and predictions, so that LIBLINEAR can check them.

use std::fmt::Write;
use std::path::Path;

use phrasemark_io::Result;
use phrasemark_io::internal::write_atomically;

use super::matrix::DesignMatrix;

/// Writes labelled rows in the LIBSVM format.
pub(super) fn write_rows(path: &Path, matrix: &DesignMatrix, labels: &[bool]) -> Result<()> {
    let mut text = String::new();
    for (row, &label) in labels.iter().enumerate() {
        text.push(digit(label));
        match matrix {
            DesignMatrix::Dense(values) => {
                for (column, &value) in values.row(row).iter().enumerate() {
                    push_cell(&mut text, column, value as f32);
                }
            }
            DesignMatrix::OneHot { rows, .. } => {
                // The format wants columns in rising order.
                let [left, right] = rows[row];
                push_cell(&mut text, left.min(right), 1.0);
                push_cell(&mut text, left.max(right), 1.0);
            }
        }
        text.push('\n');
    }
    write_atomically(path, text)
}

/// Writes the chosen C, and then a prediction on each line.
pub(super) fn write_predictions(path: &Path, cost: f64, predictions: &[bool]) -> Result<()> {
    let mut text = format!("C {cost}\n");
    for &prediction in predictions {
        text.push(digit(prediction));
        text.push('\n');
    }
    write_atomically(path, text)
}

fn push_cell(text: &mut String, column: usize, value: f32) {
    // Writing to a string cannot fail.
    let _ = write!(text, " {}:{value}", column + 1);
}

fn digit(label: bool) -> char {
    if label { '1' } else { '0' }
}
