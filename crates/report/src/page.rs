//! A report as data, before any format is chosen for it.

use crate::plots::Panel;
use crate::table::Table;
use crate::verdict::Verdict;

pub(crate) struct Figure {
    /// The stem of its files' names.
    pub id: &'static str,
    pub title: String,
    pub caption: String,
    pub panels: Vec<Panel>,
}

impl Figure {
    /// Each panel's file, within the report's folder.
    pub fn files(&self) -> impl Iterator<Item = String> {
        (1..=self.panels.len()).map(|number| format!("plots/{}-{number}.svg", self.id))
    }
}

pub(crate) enum Block {
    Text(String),
    Table(Table),
    /// A table that the HTML page draws in its own way, from [`Page::verdicts`].
    Verdicts(Table),
    Figure(Figure),
}

impl Block {
    pub fn figure(
        id: &'static str,
        title: &str,
        caption: &str,
        panels: impl IntoIterator<Item = Panel>,
    ) -> Self {
        Self::Figure(Figure {
            id,
            title: title.into(),
            caption: caption.into(),
            panels: panels.into_iter().collect(),
        })
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Text(text) => text.is_empty(),
            Self::Table(table) | Self::Verdicts(table) => table.rows.is_empty(),
            Self::Figure(figure) => figure.panels.is_empty(),
        }
    }
}

pub(crate) struct Section {
    pub title: &'static str,
    pub blocks: Vec<Block>,
}

pub(crate) struct Page {
    pub title: &'static str,
    /// The profile and the data, for every part that may be read apart from the rest.
    pub source: String,
    /// A shorter form of the source, for the foot of a plot.
    pub short_source: String,
    pub evidence: bool,
    pub verdicts: Vec<Verdict>,
    pub sections: Vec<Section>,
}

impl Page {
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.sections.iter().flat_map(|section| &section.blocks)
    }
}
