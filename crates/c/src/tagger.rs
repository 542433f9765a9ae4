//! The functions of a tagger.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char};
use std::ptr;
use std::sync::Arc;

use phrasemark_runtime::LineBreaks;

use crate::arguments::{Text, array, c_string, handle, open, strings};
use crate::status::{Failure, Status, hand_over, take_back};

/// A flag for tagging: a line break is a space, and a blank line ends a paragraph. Without it, each
/// line is a paragraph.
pub const PHRASEMARK_WRAPPED: u32 = 1;

/// A tagger of named entities.
pub struct Tagger {
    tagger: phrasemark_runtime::Tagger,
    types: Arc<BTreeMap<String, CString>>,
}

/// An entity. A later release may add fields at its end.
#[repr(C)]
pub struct Entity {
    /// Its type, such as "PER".
    pub type_name: *const c_char,
    /// The offset of its first byte in its text.
    pub start: usize,
    /// The offset of the byte after its last.
    pub end: usize,
    /// How likely it is that its edges and type are right, from 0 to 1.
    pub score: f64,
    /// Which of the call's texts it is in, from 0.
    pub text_index: usize,
}

/// The entities that one call found, in order. They may outlive their tagger.
pub struct Entities {
    entities: Vec<Entity>,
    /// What the entities' names point into.
    _types: Arc<BTreeMap<String, CString>>,
}

impl Tagger {
    fn new(tagger: phrasemark_runtime::Tagger) -> Self {
        let kinds = tagger.kinds().iter();
        let types = Arc::new(kinds.map(|kind| (kind.clone(), c_string(kind))).collect());
        Self { tagger, types }
    }

    fn tag(&self, texts: &[&str], flags: u32) -> Result<Entities, Failure> {
        let line_breaks = match flags {
            0 => LineBreaks::EndParagraph,
            PHRASEMARK_WRAPPED => LineBreaks::Wrap,
            _ => {
                let message = "`flags` must be 0 or PHRASEMARK_WRAPPED";
                return Err(Failure::new(Status::InvalidArgument, message));
            }
        };
        let mut entities = Vec::new();
        for (text_index, own) in self.tagger.tag_many(texts, line_breaks).iter().enumerate() {
            entities.extend(own.iter().map(|entity| Entity {
                type_name: self.types[&entity.kind].as_ptr(),
                start: entity.bytes.start,
                end: entity.bytes.end,
                score: entity.score,
                text_index,
            }));
        }
        Ok(Entities {
            entities,
            _types: Arc::clone(&self.types),
        })
    }
}

/// Loads the built-in tagger of people (PER), places (LOC) and organisations (ORG) in English.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_tagger_english(out: *mut *mut Tagger) -> Status {
    #[cfg(feature = "english")]
    let load = || Ok(Tagger::new(phrasemark_runtime::Tagger::english()?));
    #[cfg(not(feature = "english"))]
    let load = || {
        let message = "this library was built without the English tagger; open a tagger's file";
        Err(Failure::new(Status::NotBuiltIn, message))
    };
    // SAFETY: by the header's contract.
    unsafe { hand_over(out, load) }
}

/// Loads a tagger from a file that `phrasemark ner train` wrote. The path is UTF-8, and ends in NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_tagger_open(
    path: *const c_char,
    out: *mut *mut Tagger,
) -> Status {
    // SAFETY: by the header's contract.
    unsafe {
        hand_over(out, || {
            open(path, phrasemark_runtime::Tagger::from_bytes).map(Tagger::new)
        })
    }
}

/// Loads a tagger from the bytes of such a file, which are not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_tagger_load(
    bytes: *const u8,
    length: usize,
    out: *mut *mut Tagger,
) -> Status {
    // SAFETY: by the header's contract.
    unsafe {
        hand_over(out, || {
            let bytes = array(bytes, length, "bytes")?;
            Ok(Tagger::new(phrasemark_runtime::Tagger::from_bytes(bytes)?))
        })
    }
}

/// Frees a tagger. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_tagger_free(tagger: *mut Tagger) {
    // SAFETY: by the header's contract.
    unsafe { take_back(tagger) }
}

/// One of the types that a tagger can find, or NULL past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_tagger_type(
    tagger: *const Tagger,
    index: usize,
) -> *const c_char {
    // SAFETY: by the header's contract.
    let name = unsafe { tagger.as_ref() }.and_then(|tagger| tagger.types.values().nth(index));
    name.map_or(ptr::null(), |name| name.as_ptr())
}

/// Finds the entities of a text, which is one document. `flags` is 0 or PHRASEMARK_WRAPPED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_tag(
    tagger: *const Tagger,
    text: *const c_char,
    length: usize,
    flags: u32,
    out: *mut *mut Entities,
) -> Status {
    let text = Text { data: text, length };
    // SAFETY: by the header's contract.
    unsafe { phrasemark_tag_many(tagger, &text, 1, flags, out) }
}

/// Finds the entities of `count` texts. Short texts are tagged faster together than one by one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_tag_many(
    tagger: *const Tagger,
    texts: *const Text,
    count: usize,
    flags: u32,
    out: *mut *mut Entities,
) -> Status {
    // SAFETY: by the header's contract.
    unsafe {
        hand_over(out, || {
            handle(tagger, "tagger")?.tag(&strings(texts, count)?, flags)
        })
    }
}

/// The number of entities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_entities_count(entities: *const Entities) -> usize {
    // SAFETY: by the header's contract.
    unsafe { entities.as_ref() }.map_or(0, |list| list.entities.len())
}

/// One of the entities, or NULL past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_entities_get(
    entities: *const Entities,
    index: usize,
) -> *const Entity {
    // SAFETY: by the header's contract.
    let entity = unsafe { entities.as_ref() }.and_then(|list| list.entities.get(index));
    entity.map_or(ptr::null(), ptr::from_ref)
}

/// Frees a list of entities. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_entities_free(entities: *mut Entities) {
    // SAFETY: by the header's contract.
    unsafe { take_back(entities) }
}
