//! Systems under test. A paper's model, an idea beyond the papers and a user's file all reach the
//! tasks as [`SystemVectors`], and a task picks them by its [`Need`].

mod input;
mod loadable;
mod need;
mod vectors;

pub use self::input::{System, VectorModel, VectorsInput};
pub(crate) use self::loadable::Loadable;
pub(crate) use self::need::Need;
pub(crate) use self::vectors::{Control, SystemSpec, SystemVectors};
