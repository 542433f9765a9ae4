//! Tags raw text and files, and gives entities as stretches of the text.

mod records;
mod rows;
mod stream;
mod text;
mod windows;

pub use stream::{InputLayout, OutputFormat, StreamOptions};
pub use text::{Entity, LineBreaks};
