//! Tags a file or a pipe in flat memory. Each layout of input has a module that reads it in
//! batches.

mod options;
mod output;
mod paragraphs;
mod records;
mod rows;
mod stream;

pub use options::{InputLayout, OutputFormat, StreamOptions};
