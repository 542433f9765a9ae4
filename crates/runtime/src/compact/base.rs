//! A base: what was learnt from a large corpus, frozen, for any tagger of that language to build on.

use super::knowledge::Knowledge;
use super::lexicon::Lexicon;
use super::network::Network;
use super::word_vectors::WordVectors;
use crate::container::{
    ContainerKind, ContainerReader, ContainerWriter, ReadError, Stored, require,
};
use crate::error::Error;
use crate::tagger::tag_set::TagSet;

const BASE_FILE: ContainerKind = ContainerKind {
    letter: b'B',
    version: 1,
    name: "base",
};

/// The roles that a base's network gives a token: the BIOES tags of the four classes of name.
pub const ROLES: usize = 17;
/// The cases that it can expect a word to have in edited text: lower or none, title, and upper.
pub const CASES: usize = 3;
/// Its outputs: a softmax over roles, and one over cases.
pub const BASE_OUTPUTS: usize = ROLES + CASES;

/// The kinds of name that a base knows. Stored bases depend on these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NameClass {
    /// Not a name.
    Outside = 0,
    /// A person, real or not.
    Person = 1,
    /// A place or a building.
    Place = 2,
    /// An organisation, a team or a band.
    Organisation = 3,
    /// Any other name, such as that of a work, an event or a people.
    Other = 4,
}

impl NameClass {
    /// Every class, in the order of their numbers.
    pub const ALL: [Self; 5] = [
        Self::Outside,
        Self::Person,
        Self::Place,
        Self::Organisation,
        Self::Other,
    ];
    /// The classes of names.
    pub const NAMES: [Self; 4] = [Self::Person, Self::Place, Self::Organisation, Self::Other];

    /// Its usual tag.
    pub fn tag(self) -> &'static str {
        match self {
            Self::Outside => "O",
            Self::Person => "PER",
            Self::Place => "LOC",
            Self::Organisation => "ORG",
            Self::Other => "MISC",
        }
    }

    /// The class of one of the [`ROLES`].
    pub fn of_role(role: usize) -> Self {
        TagSet::type_of(role).map_or(Self::Outside, |number| Self::NAMES[number])
    }
}

/// The tags whose numbers are the [`ROLES`].
pub fn role_tags() -> TagSet {
    TagSet::new(NameClass::NAMES.map(|class| class.tag().into()).into())
}

/// Tables of words and names, and a network that was trained on a corpus's links.
#[derive(Clone, Debug)]
pub struct Base {
    /// The tables.
    pub knowledge: Knowledge,
    /// The network, with [`BASE_OUTPUTS`] outputs.
    pub network: Network,
}

impl Base {
    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        ContainerReader::read_bytes(bytes, BASE_FILE, |mut container| {
            let base = Self::read(&mut container)?;
            container.finish()?;
            Ok(base)
        })
    }

    /// The base as a file of its own.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = ContainerWriter::new(BASE_FILE);
        self.write(&mut out);
        out.finish()
    }
}

impl Stored for Base {
    fn write(&self, out: &mut ContainerWriter) {
        self.knowledge.vectors.write(out);
        self.knowledge.lexicon.write(out);
        self.network.write(out);
    }

    fn read(parts: &mut ContainerReader) -> Result<Self, ReadError> {
        let knowledge = Knowledge {
            vectors: WordVectors::read(parts)?,
            lexicon: Lexicon::read(parts)?,
        };
        let network = Network::read(parts)?;
        let shape = network.shape();
        require(shape.inputs == knowledge.widths() && shape.outputs == BASE_OUTPUTS)?;
        Ok(Self { knowledge, network })
    }
}
