//! Which column of a file is which.

use std::collections::BTreeSet;

use phrasemark_table::Layout;

use crate::notation::TagParser;
use crate::request::Wanted;

/// CoNLL-2000's syntactic chunks, whose column stands before the entities in CoNLL-2003.
const CHUNK_TYPES: [&str; 11] = [
    "ADJP", "ADVP", "CONJP", "INTJ", "LST", "NP", "PP", "PRT", "SBAR", "UCP", "VP",
];

/// A column that holds tags.
#[derive(Clone, Debug)]
pub(super) struct TagColumn {
    pub index: usize,
    pub parser: TagParser,
    /// The entity types in the sample.
    pub types: BTreeSet<String>,
}

impl TagColumn {
    /// The column at `index`, whatever its cells are. An integer is an index into `names`.
    pub fn new(index: usize, cells: &[&str], names: &[String]) -> Self {
        let parser = TagParser::for_sample(cells, names);
        let distinct_cells: BTreeSet<&str> = cells.iter().copied().collect();
        let mut types = BTreeSet::new();
        for cell in distinct_cells {
            if let Some(tag) = parser.peek(cell)
                && !tag.kind.is_empty()
            {
                types.insert(tag.kind);
            }
        }
        Self {
            index,
            parser,
            types,
        }
    }

    /// Whether its tags mark syntactic chunks, and not entities.
    pub fn holds_chunks(&self) -> bool {
        let is_chunk = |kind: &String| CHUNK_TYPES.contains(&kind.as_str());
        !self.types.is_empty() && self.types.iter().all(is_chunk)
    }
}

/// The columns of a file, counted from 0.
#[derive(Clone, Debug)]
pub(super) struct Schema {
    pub wanted: Wanted,
    /// The usual number of cells in a row.
    pub width: usize,
    pub token: usize,
    pub tag: Option<TagColumn>,
    pub predicted: Option<TagColumn>,
    /// Every column that looks like tags.
    pub tag_columns: Vec<TagColumn>,
    /// The column that numbers the tokens.
    pub token_number: Option<usize>,
    /// A sentence starts where any of these changes.
    pub sentence_ids: Vec<usize>,
    pub document_id: Option<usize>,
    /// Whether the ids alone separate the sentences, so that a blank row means nothing.
    pub ignores_blank_rows: bool,
    /// Whether the words after a tag are the rest of its type.
    pub joins_types: bool,
    /// Whether the type `OTH` is no entity.
    pub ignores_other: bool,
    /// Why the user must name a column, if they must.
    pub column_problem: Option<String>,
}

impl Schema {
    /// A schema with the tokens in the first column, and nothing else.
    pub fn new(width: usize, wanted: Wanted) -> Self {
        Self {
            wanted,
            width,
            token: 0,
            tag: None,
            predicted: None,
            tag_columns: Vec::new(),
            token_number: None,
            sentence_ids: Vec::new(),
            document_id: None,
            ignores_blank_rows: false,
            joins_types: false,
            ignores_other: false,
            column_problem: None,
        }
    }

    /// Whether a column looks like tags, or is read as tags.
    pub fn holds_tags(&self, index: usize) -> bool {
        let mut columns = self
            .tag_columns
            .iter()
            .chain(&self.tag)
            .chain(&self.predicted);
        columns.any(|column| column.index == index)
    }

    /// The columns that hold no tags, and no known ids of sentences or documents.
    pub fn unassigned_columns(&self) -> Vec<usize> {
        let is_assigned = |index: usize| {
            self.holds_tags(index)
                || self.sentence_ids.contains(&index)
                || self.document_id == Some(index)
        };
        (0..self.width)
            .filter(|index| !is_assigned(*index))
            .collect()
    }

    /// Says what is taken from which column.
    pub fn describe(&self, layout: &Layout) -> String {
        let describe = |what: &str, index| format!("{what} in {}", layout.column_name(index));
        let mut parts = vec![describe("tokens", self.token)];
        if let Some(column) = &self.tag {
            parts.push(describe("tags", column.index));
        }
        if let Some(column) = &self.predicted {
            parts.push(describe("predicted tags", column.index));
        }
        if let Some(&index) = self.sentence_ids.last() {
            parts.push(describe("sentence ids", index));
        }
        parts.join(", ")
    }
}
