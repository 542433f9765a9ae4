//! Labels as annotation tools save them.

mod names;
mod offsets;

pub use names::tag_names;
pub use offsets::Offsets;
