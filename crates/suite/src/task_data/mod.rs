//! The files that tasks read, as steps take them.

mod held_out;
mod label_file;
mod text_table;

pub(crate) use self::held_out::HeldOut;
pub(crate) use self::label_file::LabelFile;
pub(crate) use self::text_table::TextTable;
