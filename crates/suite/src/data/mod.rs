//! Finds data: in the cache, then in a mirror, then at its URL, and always by its digest.

pub(crate) mod catalogue;
pub(crate) mod digest;
mod download;
mod fetch;
mod fingerprint;
mod manifest;
mod names;
mod repository;
mod set;
mod store;

pub use self::names::DataRef;
pub(crate) use self::names::{Artifact, file_name};
pub use self::repository::Place;
pub use self::store::Store;

#[cfg(test)]
mod tests;
