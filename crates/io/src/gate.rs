//! Checks a job's outputs against its inputs, before any work starts.

mod identity;
mod output;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use self::identity::{ExistingFile, folder_contains};
use self::output::{NamedBy, Output, check_folder};
use crate::atomic::{AtomicFile, no_place_beside, scratch_folder, sweep_abandoned};
use crate::error::{Error, Result};
use crate::own_output::is_checkpoint;
use crate::paths::{STANDARD_OUTPUT, is_standard_stream, is_stream, resolve};

/// The files that a job reads and writes. The job declares them all, and is then checked as a
/// whole.
///
/// The check changes nothing on the disk. It refuses:
///
/// - an output that is an input, by any path or link;
/// - an output that would replace a member of an input folder, unless that is [our
///   own](crate::is_own_output);
/// - two outputs that are one file;
/// - someone else's file, at a name that the job chose and the user did not;
/// - a target that cannot be written.
///
/// ```
/// use phrasemark_io::Gate;
///
/// let folder = tempfile::tempdir()?;
/// let corpus = folder.path().join("corpus.txt");
/// std::fs::write(&corpus, "Ada left Rome.")?;
/// assert!(Gate::new().reads(&corpus).writes(&corpus).check().is_err());
/// assert!(Gate::new().reads(&corpus).writes(folder.path().join("words.vec")).check().is_ok());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Gate {
    inputs: Vec<PathBuf>,
    outputs: Vec<Output>,
    output_folders: Vec<PathBuf>,
    /// The outputs that have a side file, and so must be regular files.
    with_side_files: Vec<PathBuf>,
}

impl Gate {
    /// A job that so far reads and writes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Declares an input: a file, a folder, `archive.zip/member`, or `-` for standard input. It
    /// need not exist.
    pub fn reads(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.inputs.push(path.as_ref().into());
        self
    }

    /// Declares an output that the user named, or `-` for standard output.
    pub fn writes(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.outputs.push(Output::named_by_user(path.as_ref()));
        self
    }

    /// Declares an output whose name the job chose. A file that is there already must be empty, or
    /// pass `is_ours`.
    pub fn writes_own(&mut self, path: impl AsRef<Path>, is_ours: fn(&Path) -> bool) -> &mut Self {
        self.outputs.push(Output {
            path: path.as_ref().into(),
            named_by: NamedBy::Job { is_ours },
        });
        self
    }

    /// As [`writes_own`](Self::writes_own), for a file that `output` cannot do without. That must
    /// then be no stream.
    pub fn writes_side_file(
        &mut self,
        output: &Path,
        side_file: &Path,
        is_ours: fn(&Path) -> bool,
    ) -> &mut Self {
        self.with_side_files.push(output.into());
        self.writes_own(side_file, is_ours)
    }

    /// Declares the [`Checkpoint`](crate::Checkpoint) beside `output`, and returns whether there is
    /// one. A stream has none.
    pub fn writes_checkpoint(&mut self, output: &Path) -> bool {
        if is_stream(output) {
            return false;
        }
        self.writes_own(output.with_added_extension("checkpoint"), is_checkpoint);
        true
    }

    /// Declares a folder that the job will put files into, making it if need be.
    pub fn writes_into(&mut self, folder: impl AsRef<Path>) -> &mut Self {
        self.output_folders.push(folder.as_ref().into());
        self
    }

    /// Refuses the job if it would lose a file, or could not write one.
    pub fn check(&self) -> Result<()> {
        for folder in &self.output_folders {
            if is_standard_stream(folder) {
                return Err(Error::Settings(
                    "a folder of files cannot go to standard output; name a folder".into(),
                ));
            }
            check_folder(folder, folder)?;
        }
        for output in &self.outputs {
            output.check_name()?;
        }
        if let Some(stream) = self.with_side_files.iter().find(|output| is_stream(output)) {
            return Err(no_place_beside(name_of(stream)));
        }
        for output in &self.outputs {
            self.check_against_inputs(output)?;
        }
        self.check_distinct()?;
        for output in &self.outputs {
            output.check_owner()?;
            output.check_writable()?;
        }
        Ok(())
    }

    /// Checks the job with `output` among its outputs, and starts that file.
    ///
    /// A folder that the file needs is made only when the file is committed.
    pub fn create(&self, output: &Path) -> Result<AtomicFile> {
        let mut job = self.clone();
        job.outputs.insert(0, Output::named_by_user(output));
        job.check()?;
        let file = AtomicFile::start(output)?;
        // A run that was killed may have left its unfinished output here.
        sweep_abandoned(&scratch_folder(&file));
        Ok(file)
    }

    fn check_against_inputs(&self, output: &Output) -> Result<()> {
        let Some(existing) = ExistingFile::at_output(&output.path) else {
            return Ok(());
        };
        let name = name_of(&output.path).display();
        for input in &self.inputs {
            if input.is_dir() {
                if output.could_be_data(&existing) && folder_contains(input, &existing) {
                    return Err(Error::Settings(format!(
                        "{name} is also an input, as a member of the folder {}; give the output \
                         another name",
                        input.display()
                    )));
                }
            } else if ExistingFile::at_input(input).is_some_and(|read| read.is_same(&existing)) {
                return Err(Error::Settings(format!(
                    "{name} is also an input; give the output another name"
                )));
            }
        }
        Ok(())
    }

    fn check_distinct(&self) -> Result<()> {
        let mut paths = HashSet::new();
        let mut handles = HashSet::new();
        for output in &self.outputs {
            if is_stream(&output.path) {
                continue;
            }
            let is_new_path = paths.insert(resolve(&output.path));
            // Hard links are one file under paths that resolve differently.
            let is_new_file = match ExistingFile::at_output(&output.path) {
                Some(file) => handles.insert(file.handle),
                None => true,
            };
            if !is_new_path || !is_new_file {
                return Err(Error::Settings(format!(
                    "{} is the same file as another of this command's outputs; rename one, or \
                     remove the link",
                    output.path.display()
                )));
            }
        }
        Ok(())
    }
}

fn name_of(output: &Path) -> &Path {
    if is_standard_stream(output) {
        Path::new(STANDARD_OUTPUT)
    } else {
        output
    }
}

#[cfg(test)]
mod tests;
