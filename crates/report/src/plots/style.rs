//! Colours, and each system's marker.

use crate::description::{Description, Method};

pub(super) const TEXT_COLOUR: &str = "#1b1f24";
pub(super) const MUTED_COLOUR: &str = "#4d5560";
pub(super) const GRID_COLOUR: &str = "#dde1e6";

/// A colour from Okabe and Ito's palette for colour-blind readers, with a shape of its own.
#[derive(Clone, Copy)]
pub(super) struct Marker {
    pub colour: &'static str,
    /// An SVG path, relative to the marker's centre.
    pub shape: &'static str,
}

const BLACK_CIRCLE: Marker = Marker {
    colour: "#000000",
    shape: "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
};
pub(super) const BLUE_SQUARE: Marker = Marker {
    colour: "#0072b2",
    shape: "m-3.2-3.2h6.4v6.4h-6.4z",
};
pub(super) const RED_TRIANGLE: Marker = Marker {
    colour: "#d55e00",
    shape: "m0-4.2l4 7h-8z",
};
const GREEN_DIAMOND: Marker = Marker {
    colour: "#009e73",
    shape: "m0-4.4l4.4 4.4-4.4 4.4-4.4-4.4z",
};
const PINK_TRIANGLE: Marker = Marker {
    colour: "#cc79a7",
    shape: "m0 4.2l4-7h-8z",
};
const ORANGE_TRIANGLE: Marker = Marker {
    colour: "#e69f00",
    shape: "m4.2 0l-7 4v-8z",
};
const SKY_TRIANGLE: Marker = Marker {
    colour: "#56b4e9",
    shape: "m-4.2 0l7 4v-8z",
};

/// The markers of systems that have no fixed one. The first is the one that no method takes.
const CYCLE: [Marker; 7] = [
    SKY_TRIANGLE,
    BLACK_CIRCLE,
    BLUE_SQUARE,
    RED_TRIANGLE,
    GREEN_DIAMOND,
    PINK_TRIANGLE,
    ORANGE_TRIANGLE,
];

/// A system, as a plot shows it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct SystemLabel<'a> {
    pub(super) name: &'a str,
    method: Option<Method>,
}

impl<'a> SystemLabel<'a> {
    pub fn new(name: &'a str, description: &Description) -> Self {
        Self {
            name,
            method: description.method(name),
        }
    }

    /// The papers' systems look the same in every plot. Others go by their index in the legend.
    pub(super) fn marker(self, index: usize) -> Marker {
        match self.method {
            Some(Method::Word2vec) => BLACK_CIRCLE,
            Some(Method::SphraseR | Method::Skipb) => BLUE_SQUARE,
            Some(Method::SphraseNu | Method::SkipbK3) => RED_TRIANGLE,
            Some(Method::Placebo | Method::Lexicon) => GREEN_DIAMOND,
            Some(Method::Sphrase | Method::OneHot) => PINK_TRIANGLE,
            Some(Method::Outside) => ORANGE_TRIANGLE,
            _ => CYCLE[index % CYCLE.len()],
        }
    }
}
