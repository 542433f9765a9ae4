//! One module for each output format. Each makes sure that text stays text.

pub(crate) mod csv;
pub(crate) mod html;
pub(crate) mod latex;
pub(crate) mod markdown;
mod predictions;
