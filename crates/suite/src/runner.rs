//! What training and the tasks need to do their work: data, the cache and an instruction set.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_simd::Level;

use crate::cache::Cache;
use crate::data::{Artifact, DataRef, Store};
use crate::observer::Observer;

pub(crate) struct Runner<'a> {
    pub store: &'a Store,
    pub observer: &'a dyn Observer,
    pub cache: Cache<'a>,
    pub level: Level,
    /// The folder that classifiers also write their rows into.
    pub export: Option<PathBuf>,
}

impl<'a> Runner<'a> {
    pub fn new(store: &'a Store, level: Level, observer: &'a dyn Observer) -> Self {
        Self {
            store,
            observer,
            cache: Cache::new(store, observer),
            level,
            export: None,
        }
    }

    /// A runner that runs no step, and takes every result from the cache.
    pub fn read_only(&self) -> Self {
        let mut runner = Self::new(self.store, self.level, self.observer);
        runner.cache = runner.cache.read_only();
        runner
    }

    /// Finds some data, and fetches it if need be.
    pub fn resolve(&self, data: &DataRef) -> Result<Artifact> {
        self.store.resolve(data, self.observer)
    }

    pub fn resolve_all<'d>(
        &self,
        data: impl IntoIterator<Item = &'d DataRef>,
    ) -> Result<Vec<Artifact>> {
        data.into_iter().map(|data| self.resolve(data)).collect()
    }
}
