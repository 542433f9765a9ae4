//! Where workflows run: their threads, instruction set, cache and progress.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use phrasemark_io::internal::check_range;
use phrasemark_io::{Error, Gate, Lines, Result};
use phrasemark_simd::Level;

use crate::assets::Assets;
use crate::data::{DataRef, Store};
use crate::observer::{Observer, Watcher};

const MAX_THREADS: usize = 1024;
/// Each worker gets as much stack as a program's main thread has on Linux.
const STACK_BYTES: usize = 8 << 20;
/// The values of an environment variable that mean "no".
const FALSE_WORDS: [&str; 6] = ["0", "n", "no", "f", "false", "off"];

/// The settings of an [`Environment`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct EnvironmentOptions {
    /// The number of threads, which never changes a result. The default is one for each core.
    pub threads: Option<usize>,
    /// The instruction set. The default is `PHRASEMARK_SIMD`, or else the best that the CPU has.
    pub simd: Option<Level>,
    /// The folder of datasets and finished steps. The default is `PHRASEMARK_CACHE`, or else the
    /// user's cache folder.
    pub cache: Option<PathBuf>,
    /// A folder or URL with copies of the datasets. The default is `PHRASEMARK_MIRROR`.
    pub mirror: Option<String>,
    /// Never try the datasets' public URLs. `PHRASEMARK_OFFLINE=1` does the same.
    pub offline: bool,
}

impl EnvironmentOptions {
    /// Fills what is unset from the environment variables.
    fn with_variables(mut self) -> Result<Self> {
        if self.simd.is_none()
            && let Some(name) = variable("PHRASEMARK_SIMD")
        {
            let level = name
                .parse()
                .map_err(|why| Error::Settings(format!("PHRASEMARK_SIMD is {name}: {why}")))?;
            self.simd = Some(level);
        }
        if self.cache.is_none() {
            let folder = std::env::var_os("PHRASEMARK_CACHE");
            self.cache = folder.filter(|path| !path.is_empty()).map(PathBuf::from);
        }
        if self.mirror.is_none() {
            self.mirror = variable("PHRASEMARK_MIRROR");
        }
        if let Some(value) = variable("PHRASEMARK_OFFLINE") {
            self.offline |= !FALSE_WORDS.contains(&value.to_lowercase().as_str());
        }
        Ok(self)
    }
}

/// The value of an environment variable. An empty one counts as unset.
fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name)?;
    (!value.is_empty()).then(|| value.to_string_lossy().into_owned())
}

/// What every workflow runs in. It is cheap to make and to clone, and holds no thread or file.
///
/// Progress goes to its [`Observer`], and notes and warnings go to the `log` crate.
#[derive(Clone)]
pub struct Environment {
    assets: Assets,
    options: EnvironmentOptions,
    observer: Arc<dyn Observer + Send>,
}

impl Environment {
    /// An environment with these built-in files. `phrasemark::environment` passes the program's own.
    pub fn new(assets: Assets, options: EnvironmentOptions) -> Result<Self> {
        if let Some(threads) = options.threads {
            check_range("--threads", threads, 1..=MAX_THREADS)?;
        }
        Ok(Self {
            assets,
            options: options.with_variables()?,
            observer: Arc::new(()),
        })
    }

    /// Reports progress to `observer`, which may also stop the work.
    pub fn with_observer(self, observer: Arc<dyn Observer + Send>) -> Self {
        Self { observer, ..self }
    }

    /// The instruction set in use.
    pub fn simd(&self) -> Level {
        self.options.simd.unwrap_or_else(Level::best)
    }

    /// The datasets and the cache.
    pub fn store(&self) -> Result<Store> {
        let options = self.options.clone();
        Store::new(&self.assets, options.cache, options.mirror, options.offline)
    }

    /// The file that a name stands for. A dataset, such as `data:wikigold`, is fetched if need be.
    pub fn path(&self, name: &Path) -> Result<PathBuf> {
        let data = DataRef(name.into());
        if data.is_listed() {
            self.store()?.path(&data, self.observer())
        } else {
            Ok(data.0)
        }
    }

    /// Runs `work` on a rayon pool with this environment's number of threads. Workflows do so themselves.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        // The pool lasts for one call, so that a host may fork between calls.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.options.threads.unwrap_or(0))
            .stack_size(STACK_BYTES)
            .build()
            .map_err(|error| {
                Error::Settings(format!(
                    "cannot start the threads: {error}; lower --threads"
                ))
            })?;
        pool.install(work)
    }

    pub(crate) fn assets(&self) -> &Assets {
        &self.assets
    }

    /// The instruction set, if the user chose one.
    pub(crate) fn pinned_simd(&self) -> Option<Level> {
        self.options.simd
    }

    /// What progress is reported to.
    pub fn observer(&self) -> &dyn Observer {
        &*self.observer
    }

    /// Tells the observer that a job starts.
    pub(crate) fn begin(&self, label: &str) -> Watcher {
        self.observer.begin(label)
    }

    pub(crate) fn lines(&self, name: &Path) -> Result<Lines<'static>> {
        Lines::open(&self.path(name)?)
    }

    /// A gate that keeps outputs off these files, folders and datasets. Nothing is fetched.
    pub(crate) fn gate(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Gate> {
        let mut gate = Gate::new();
        let mut reads_datasets = false;
        for input in inputs {
            reads_datasets |= DataRef(input.as_ref().into()).is_listed();
            gate.reads(input);
        }
        if reads_datasets {
            for folder in self.store()?.data_folders() {
                gate.reads(folder);
            }
        }
        Ok(gate)
    }
}
