//! The check of all that a job will write against all that it will read, before any work starts.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::atomic::no_place_beside;
use crate::own_output::is_checkpoint;
use crate::paths::{
    STANDARD_OUTPUT, folder_of, is_standard_stream, is_stream, nearest_existing, resolve,
};
use crate::{AtomicFile, Context, Error, Result, is_own_output, list_folder, sweep_abandoned};

/// The files that a job reads and writes. The job declares them all, and is then checked as a whole.
///
/// The check changes nothing on the disk. It refuses:
///
/// - an output that is an input, by any path or link;
/// - an output that would replace a member of an input folder, unless that is [our own](is_own_output);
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

#[derive(Clone, Debug)]
struct Output {
    path: PathBuf,
    named_by: NamedBy,
}

#[derive(Clone, Copy, Debug)]
enum NamedBy {
    /// The user, who thereby asks for a file of that name to be replaced.
    User,
    /// The job, which may replace only a file that it could have written.
    Job { is_ours: fn(&Path) -> bool },
}

impl Gate {
    /// A job that so far reads and writes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Declares an input: a file, a folder, `archive.zip/member`, or `-` for standard input. It need not exist.
    pub fn reads(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.inputs.push(path.as_ref().into());
        self
    }

    /// Declares an output that the user named, or `-` for standard output.
    pub fn writes(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.outputs.push(Output {
            path: path.as_ref().into(),
            named_by: NamedBy::User,
        });
        self
    }

    /// Declares an output whose name the job chose. A file that is there already must be empty, or pass `is_ours`.
    pub fn writes_own(&mut self, path: impl AsRef<Path>, is_ours: fn(&Path) -> bool) -> &mut Self {
        self.outputs.push(Output {
            path: path.as_ref().into(),
            named_by: NamedBy::Job { is_ours },
        });
        self
    }

    /// As [`writes_own`](Self::writes_own), for a file that `output` cannot do without. That must then be no stream.
    pub fn writes_side_file(
        &mut self,
        output: &Path,
        side_file: &Path,
        is_ours: fn(&Path) -> bool,
    ) -> &mut Self {
        self.with_side_files.push(output.into());
        self.writes_own(side_file, is_ours)
    }

    /// Declares the [`Checkpoint`](crate::Checkpoint) beside `output`, and returns whether there is one.
    /// A stream has none.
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
        job.outputs.insert(
            0,
            Output {
                path: output.into(),
                named_by: NamedBy::User,
            },
        );
        job.check()?;
        let file = AtomicFile::start(output)?;
        // A run that was killed may have left its unfinished output here.
        sweep_abandoned(&file.scratch_folder());
        Ok(file)
    }

    fn check_against_inputs(&self, output: &Output) -> Result<()> {
        let Some(existing) = ExistingFile::at(&output.path, Handle::stdout) else {
            return Ok(());
        };
        let name = name_of(&output.path).display();
        for input in &self.inputs {
            if input.is_dir() {
                if output.could_be_data(&existing) && holds(input, &existing, &mut HashSet::new()) {
                    return Err(Error::Settings(format!(
                        "{name} is also an input, as a member of the folder {}; give the output another name",
                        input.display()
                    )));
                }
                continue;
            }
            // The member of an archive is lost with the archive.
            let file = input
                .ancestors()
                .find(|outer| outer.is_file())
                .unwrap_or(input);
            if ExistingFile::at(file, Handle::stdin)
                .is_some_and(|read| read.handle == existing.handle)
            {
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
        for output in self
            .outputs
            .iter()
            .filter(|output| !is_stream(&output.path))
        {
            let existing = ExistingFile::at(&output.path, Handle::stdout);
            if !paths.insert(resolve(&output.path))
                || existing.is_some_and(|file| !handles.insert(file.handle))
            {
                return Err(Error::Settings(format!(
                    "{} is the same file as another of this command's outputs; rename one, or remove the link",
                    output.path.display()
                )));
            }
        }
        Ok(())
    }
}

impl Output {
    fn check_name(&self) -> Result<()> {
        if self.path.as_os_str().is_empty() {
            return Err(Error::Settings(
                "the output's name is empty; give a file's name".into(),
            ));
        }
        if is_standard_stream(&self.path) {
            return Ok(());
        }
        // `Path` itself reads `new/` and `new/.` as `new`.
        let text = self.path.to_string_lossy();
        let last_part = text
            .rsplit(std::path::is_separator)
            .next()
            .unwrap_or_default();
        if matches!(last_part, "" | "." | "..") || resolve(&self.path).is_dir() {
            return Err(Error::in_file(
                &self.path,
                "names a folder, where a file is to be written; give a file's name",
            ));
        }
        Ok(())
    }

    /// Whether the file that is there now could be among the data of an input folder.
    fn could_be_data(&self, existing: &ExistingFile) -> bool {
        let is_ours = match self.named_by {
            NamedBy::User => is_own_output,
            NamedBy::Job { is_ours } => is_ours,
        };
        existing.length > 0 && !is_ours(&resolve(&self.path))
    }

    fn check_owner(&self) -> Result<()> {
        let NamedBy::Job { is_ours } = self.named_by else {
            return Ok(());
        };
        // Links are left as they are, since a file may be known by its name and by what lies beside it.
        let path = if self.path.exists() {
            self.path.clone()
        } else {
            resolve(&self.path)
        };
        let Ok(found) = fs::metadata(&path) else {
            return Ok(());
        };
        // Nothing is lost with an empty file, which a crash may have left.
        if !found.is_file() || (found.len() > 0 && !is_ours(&path)) {
            return Err(Error::in_file(
                &self.path,
                "is not a file that phrasemark wrote, and would be replaced; move it away, or write somewhere else",
            ));
        }
        Ok(())
    }

    fn check_writable(&self) -> Result<()> {
        // Opening a pipe to try it would end its reader's input.
        if is_stream(&self.path) {
            return Ok(());
        }
        let target = resolve(&self.path);
        check_folder(folder_of(&target), &self.path)?;
        match fs::metadata(&target) {
            Ok(found) if found.permissions().readonly() => Err(Error::in_file(
                &self.path,
                "is read-only; make it writable, or write somewhere else",
            )),
            Ok(_) => File::options()
                .write(true)
                .open(&target)
                .map(drop)
                .context("write it", &self.path),
            Err(error) if error.kind() == ErrorKind::NotFound && !target.is_symlink() => Ok(()),
            Err(error) if target.is_symlink() => Err(error).context("follow the link", &self.path),
            Err(error) => Err(error).context("write it", &self.path),
        }
    }
}

/// A regular file, known by its identity on the disk and not by a name.
struct ExistingFile {
    handle: Handle,
    length: u64,
}

impl ExistingFile {
    /// The file at `path`, or for `-` the file that the shell gave as the `standard` stream.
    fn at(path: &Path, standard: fn() -> std::io::Result<Handle>) -> Option<Self> {
        let handle = if is_standard_stream(path) {
            standard()
        } else {
            // Opening a pipe would wait for its other end.
            Handle::from_path(Some(resolve(path)).filter(|path| path.is_file())?)
        };
        let handle = handle.ok()?;
        let metadata = handle.as_file().metadata().ok()?;
        metadata.is_file().then_some(Self {
            handle,
            length: metadata.len(),
        })
    }
}

/// Whether a reader of `folder` would come to `file`. `visited` ends loops of links.
fn holds(folder: &Path, file: &ExistingFile, visited: &mut HashSet<PathBuf>) -> bool {
    if !visited.insert(resolve(folder)) {
        return false;
    }
    list_folder(folder)
        .unwrap_or_default()
        .iter()
        .any(|member| match fs::metadata(member) {
            Ok(found) if found.is_dir() => holds(member, file, visited),
            Ok(found) if found.is_file() && found.len() == file.length => {
                Handle::from_path(member).is_ok_and(|handle| handle == file.handle)
            }
            _ => false,
        })
}

/// Refuses a folder that takes no new file, or could not be made. Errors name `output`.
fn check_folder(folder: &Path, output: &Path) -> Result<()> {
    let nearest = nearest_existing(folder);
    if !nearest.is_dir() {
        let problem = format!(
            "cannot be written, as {} is not a folder; write somewhere else",
            nearest.display()
        );
        return Err(Error::in_file(output, problem));
    }
    tempfile::tempfile_in(nearest)
        .map(drop)
        .context("write it", output)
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
