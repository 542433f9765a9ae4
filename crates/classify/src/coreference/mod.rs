//! Reads coreference corpora: CoNLL-2012 (OntoNotes, LitBank, WikiCoref) and CoNLL-U (OntoGUM).

mod brackets;
mod document;
mod parser;
mod row;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use phrasemark_io::internal::{excerpt, for_each_member, is_archive, list_folder, unpacked_name};
use phrasemark_io::{Error, Input, Lines, Result};

pub use self::document::Document;

/// OntoNotes is about ten folders deep.
const MAX_DEPTH: usize = 32;

/// A corpus, with its documents in order of name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Coreference {
    /// The name that messages use.
    pub path: PathBuf,
    /// The documents, of which there is at least one.
    pub documents: Vec<Document>,
}

impl Coreference {
    /// Reads a file, or each file of a folder or an archive whose name ends in `conll` or
    /// `conllu`. Where OntoNotes has gold and automatic versions of a file, it takes the gold.
    pub fn read(path: &Path) -> Result<Self> {
        let mut documents = Vec::new();
        if path.is_dir() {
            read_folder(path, 0, &mut documents)?;
        } else {
            read_stream(Input::open(path)?, &mut documents)?;
        }
        Self::new(path, documents)
    }

    pub(crate) fn new(path: &Path, mut documents: Vec<Document>) -> Result<Self> {
        if documents.is_empty() {
            let problem = "holds no document; give a CoNLL-2012 or CoNLL-U file, or a folder of \
                           *conll or *conllu files";
            return Err(Error::in_file(path, problem));
        }
        documents.sort_by(|a, b| (&a.name, &a.part).cmp(&(&b.name, &b.part)));
        documents.dedup_by(|a, b| {
            let repeated = a.name == b.name && a.part == b.part && a.tokens == b.tokens;
            if repeated {
                log::warn!(
                    "{}: the document {} is there twice, and is read once",
                    path.display(),
                    excerpt(&a.name)
                );
            }
            repeated
        });
        Ok(Self {
            path: path.into(),
            documents,
        })
    }
}

/// Whether a file is in a CoNLL format, and is not the automatic version of a gold file beside it.
fn is_wanted(path: &Path) -> bool {
    let unpacked = unpacked_name(path);
    let name = unpacked.file_name().unwrap_or_default();
    let name = name.to_string_lossy().to_lowercase();
    if name.ends_with("auto_conll") {
        let gold = path.with_file_name(name.replace("auto_conll", "gold_conll"));
        return !gold.exists();
    }
    name.ends_with("conll") || name.ends_with("conllu")
}

fn read_folder(folder: &Path, depth: usize, documents: &mut Vec<Document>) -> Result<()> {
    if depth > MAX_DEPTH {
        return Err(Error::in_file(
            folder,
            format!("lies more than {MAX_DEPTH} folders deep; look for a link that loops"),
        ));
    }
    for entry in list_folder(folder)? {
        if entry.is_dir() {
            read_folder(&entry, depth + 1, documents)?;
        } else if is_wanted(&entry) {
            parse(Input::open(&entry)?, documents)?;
        }
    }
    Ok(())
}

fn read_stream(input: Input, documents: &mut Vec<Document>) -> Result<()> {
    if !is_archive(&input) {
        return parse(input, documents);
    }
    let path = input.path().to_owned();
    for_each_member(input, |name, content| {
        if is_wanted(name) {
            let member = format!("{}/{}", path.display(), name.display());
            parse(Input::new(member, content)?, documents)?;
        }
        Ok(true)
    })?;
    Ok(())
}

pub(crate) fn parse(input: Input, documents: &mut Vec<Document>) -> Result<()> {
    documents.extend(parser::parse(Lines::new(input)?)?);
    Ok(())
}
