//! Reads coreference corpora: CoNLL-2012 (OntoNotes, LitBank, WikiCoref) and CoNLL-U (OntoGUM).

mod brackets;
mod parser;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use phrasemark_io::{Error, Input, Lines, Result, excerpt, list_folder, unpacked_name};

/// OntoNotes is about ten folders deep.
const MAX_DEPTH: usize = 32;

/// A document, or one part of a long one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Document {
    /// Its name, which its parts share.
    pub name: String,
    /// Which part this is, if it has parts.
    pub part: String,
    /// All its tokens, with no breaks between sentences.
    pub tokens: Vec<String>,
    /// Each chain's mentions, as their first and last tokens. A discontinuous mention runs from the start
    /// of its first part to the end of its last.
    pub chains: BTreeMap<String, BTreeSet<(usize, usize)>>,
    /// Each chain's mentions that lie wholly on empty nodes, and so have no tokens.
    pub(crate) zeros: BTreeMap<String, BTreeSet<ZeroMention>>,
}

/// A mention that the text leaves unsaid, such as a dropped subject.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ZeroMention {
    /// The token that follows it.
    pub before: usize,
    /// The word that the annotation restores, which is often `_`.
    pub word: String,
}

/// A corpus, with its documents in order of name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Coreference {
    /// The name that messages use.
    pub path: PathBuf,
    /// There is at least one.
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
            return Err(Error::in_file(
                path,
                "holds no document; give a CoNLL-2012 or CoNLL-U file, or a folder of *conll or *conllu files",
            ));
        }
        documents.sort_by(|a, b| (&a.name, &a.part).cmp(&(&b.name, &b.part)));
        documents.dedup_by(|a, b| {
            let repeated = (&a.name, &a.part, &a.tokens) == (&b.name, &b.part, &b.tokens);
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

fn is_wanted(path: &Path) -> bool {
    let name = unpacked_name(path)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let has_gold = name.ends_with("auto_conll")
        && path
            .with_file_name(name.replace("auto_conll", "gold_conll"))
            .exists();
    (name.ends_with("conll") || name.ends_with("conllu")) && !has_gold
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
    if !input.is_archive() {
        return parse(input, documents);
    }
    let path = input.path().to_owned();
    let each = |name: &Path, content: &mut dyn std::io::Read| {
        if is_wanted(name) {
            parse(
                Input::new(format!("{}/{}", path.display(), name.display()), content)?,
                documents,
            )?;
        }
        Ok(true)
    };
    input.for_each_member(each).map(drop)
}

pub(crate) fn parse(input: Input, documents: &mut Vec<Document>) -> Result<()> {
    documents.extend(parser::parse(Lines::new(input)?)?);
    Ok(())
}
