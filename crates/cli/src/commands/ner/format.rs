//! The formats that labels are written in.

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Format {
    /// A token on each line, with its tag as the last column
    Conll,
    /// A JSON object on each line
    Jsonl,
}
