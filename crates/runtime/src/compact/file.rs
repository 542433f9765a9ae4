//! Writes and reads a compact tagger's file.
//!
//! Format 2 is a [container](crate::container) whose parts come in this order:
//!
//! 1. The header, a JSON object that tagging does not need.
//! 2. A byte each for whether capitals, names and the document are looked at.
//! 3. Where the base is: 0 if there is none, 1 if it follows, and 2 if it is stored apart.
//! 4. The number of tables of word vectors, and each table.
//! 5. The number of earlier heads, the newest head, and each earlier one.
//!
//! Each of those types lists its own parts, in its implementation of `Stored`.

use std::sync::Arc;

use phrasemark_simd::Level;

use super::base::Base;
use super::encoder::{Encoder, Sources};
use super::head::Head;
use super::model::{CompactModel, MAX_EARLIER_HEADS};
use super::word_vectors::WordVectors;
use crate::any_model::TAGGER_FILE;
use crate::container::{ContainerReader, ContainerWriter, ReadError, Stored, require};
use crate::error::Error;

const NO_BASE: usize = 0;

/// Where a tagger's base is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BasePlace {
    /// In the tagger's file, which then needs nothing else.
    Within = 1,
    /// Apart, so that the built-in base is not stored twice.
    Apart = 2,
}

impl CompactModel {
    /// The tagger's file, with this JSON as its header.
    pub fn to_bytes(&self, header: &[u8], base_place: BasePlace) -> Vec<u8> {
        let Encoder {
            base,
            vectors,
            sources,
        } = &self.encoder;
        let mut out = ContainerWriter::new(TAGGER_FILE);
        out.part(header);
        out.part(&[sources.case, sources.names, sources.document].map(u8::from));
        out.number(base.as_ref().map_or(NO_BASE, |_| base_place as usize));
        if let Some(base) = base
            && base_place == BasePlace::Within
        {
            base.write(&mut out);
        }
        out.number(vectors.len());
        for table in vectors {
            table.write(&mut out);
        }
        out.number(self.earlier_heads.len());
        self.head.write(&mut out);
        for head in &self.earlier_heads {
            head.write(&mut out);
        }
        out.finish()
    }
}

/// Reads the parts that follow the header, and checks the container's digest.
pub(crate) fn read_model(
    mut parts: ContainerReader,
    base_apart: Option<Arc<Base>>,
    level: Level,
) -> Result<CompactModel, ReadError> {
    let encoder = read_encoder(&mut parts, base_apart)?;
    let earlier_count = parts.number()?;
    require(earlier_count <= MAX_EARLIER_HEADS)?;
    let mut read_head = || {
        let head = Head::read(&mut parts)?;
        require(head.network.shape().inputs == encoder.widths())?;
        require(encoder.base.is_some() || head.tuning.advice.tags_of_roles.is_empty())?;
        Ok(head)
    };
    let head = read_head()?;
    let earlier_heads = (0..earlier_count).map(|_| read_head());
    let earlier_heads: Vec<Head> = earlier_heads.collect::<Result<_, ReadError>>()?;
    let types = head.decoder.tags().types();
    let is_covered = |earlier: &Head| types.starts_with(earlier.decoder.tags().types());
    require(earlier_heads.iter().all(is_covered))?;
    parts.finish()?;
    Ok(CompactModel {
        encoder,
        head,
        earlier_heads,
        level,
    })
}

fn read_encoder(
    parts: &mut ContainerReader,
    base_apart: Option<Arc<Base>>,
) -> Result<Encoder, ReadError> {
    let [case, names, document] = parts.part::<u8>()?[..] else {
        return Err(Error::Damaged.into());
    };
    let base = match parts.number()? {
        NO_BASE => None,
        place if place == BasePlace::Within as usize => Some(Arc::new(Base::read(parts)?)),
        _ => Some(base_apart.ok_or(Error::Damaged)?),
    };
    let mut vectors = Vec::new();
    for _ in 0..parts.number()? {
        vectors.push(Arc::new(WordVectors::read(parts)?));
    }
    Ok(Encoder {
        base,
        vectors,
        sources: Sources {
            case: case != 0,
            names: names != 0,
            document: document != 0,
        },
    })
}
