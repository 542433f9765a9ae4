//! The claims of the two papers: every comparison of two systems that one of them marks as
//! significant, or states as a conclusion. `docs/method.md` gives the place of each.

use super::experiments::{
    ANALOGY, ANIMACY, BRISTOL, CONLL, LINKS, PARAPHRASE, PHRASES, Test, WIKIGOLD,
};
use crate::description::{Claim, ConditionInfo, Contrast, Control, Description, Method};
use crate::row::{Key, Row, find_row};

/// The family of a control that stands beside the papers' claims.
const CONTROL_FAMILY: &str = "Our own control";

/// A paper's claim that one method beats another.
struct Published {
    text: &'static str,
    test: &'static Test,
    winner: Method,
    rival: Method,
    /// The gain in the paper's own table, in points. Our copy of the SPhrase paper has no figures.
    reported: Option<f64>,
    /// Whether results in format 1 have it. They keep their claims, and so their corrected p-values.
    is_in_first_list: bool,
}

/// The SPhrase paper's text names R for its NER table, and its caption NU, so both are tested.
const PUBLISHED: &[Published] = &[
    Published {
        text: "SPhrase (R) beats word2vec at NER",
        test: &CONLL,
        winner: Method::SphraseR,
        rival: Method::Word2vec,
        reported: None,
        is_in_first_list: true,
    },
    Published {
        text: "SPhrase (R) beats word2vec at NER",
        test: &WIKIGOLD,
        winner: Method::SphraseR,
        rival: Method::Word2vec,
        reported: None,
        is_in_first_list: true,
    },
    Published {
        text: "SPhrase (NU) beats word2vec at NER",
        test: &CONLL,
        winner: Method::SphraseNu,
        rival: Method::Word2vec,
        reported: None,
        is_in_first_list: true,
    },
    Published {
        text: "SPhrase (NU) beats word2vec at NER",
        test: &WIKIGOLD,
        winner: Method::SphraseNu,
        rival: Method::Word2vec,
        reported: None,
        is_in_first_list: true,
    },
    Published {
        text: "SPhrase (R) puts a name's words closer together",
        test: &PHRASES,
        winner: Method::SphraseR,
        rival: Method::Word2vec,
        reported: None,
        is_in_first_list: true,
    },
    Published {
        text: "SPhrase (R) puts a link's words closer together",
        test: &LINKS,
        winner: Method::SphraseR,
        rival: Method::Word2vec,
        reported: None,
        is_in_first_list: false,
    },
    Published {
        text: "SPhrase (R) puts the words of Bristol's entities closer together",
        test: &BRISTOL,
        winner: Method::SphraseR,
        rival: Method::Word2vec,
        reported: None,
        is_in_first_list: false,
    },
    Published {
        text: "SPhrase (NU) puts a name's words closer together",
        test: &PHRASES,
        winner: Method::SphraseNu,
        rival: Method::Word2vec,
        reported: None,
        is_in_first_list: false,
    },
    Published {
        text: "Plain SPhrase puts a name's words closer together",
        test: &PHRASES,
        winner: Method::Sphrase,
        rival: Method::Word2vec,
        reported: None,
        is_in_first_list: false,
    },
    Published {
        text: "SPhrase (R) answers more place analogies",
        test: &ANALOGY,
        winner: Method::SphraseR,
        rival: Method::Word2vec,
        reported: None,
        is_in_first_list: true,
    },
    Published {
        text: "SPhrase (NU) answers more place analogies",
        test: &ANALOGY,
        winner: Method::SphraseNu,
        rival: Method::Word2vec,
        reported: None,
        is_in_first_list: false,
    },
    Published {
        text: "Plain SPhrase answers more place analogies",
        test: &ANALOGY,
        winner: Method::Sphrase,
        rival: Method::Word2vec,
        reported: None,
        is_in_first_list: false,
    },
    Published {
        text: "Skip-bigrams (k = 2) beat word vectors at animacy",
        test: &ANIMACY,
        winner: Method::Skipb,
        rival: Method::Word2vec,
        reported: Some(3.5),
        is_in_first_list: true,
    },
    Published {
        text: "Skip-bigrams (k = 2 or 3) beat word vectors at animacy",
        test: &ANIMACY,
        winner: Method::SkipbK3,
        rival: Method::Word2vec,
        reported: Some(3.2),
        is_in_first_list: true,
    },
    Published {
        text: "Skip-bigrams (k = 2) beat Collobert's vectors at animacy",
        test: &ANIMACY,
        winner: Method::Skipb,
        rival: Method::Outside,
        reported: Some(4.1),
        is_in_first_list: false,
    },
    Published {
        text: "Skip-bigrams (k = 2 or 3) beat Collobert's vectors at animacy",
        test: &ANIMACY,
        winner: Method::SkipbK3,
        rival: Method::Outside,
        reported: Some(3.8),
        is_in_first_list: false,
    },
    Published {
        text: "Skip-bigrams (k = 2) beat one-hot words at animacy",
        test: &ANIMACY,
        winner: Method::Skipb,
        rival: Method::OneHot,
        reported: Some(6.5),
        is_in_first_list: true,
    },
    Published {
        text: "Skip-bigrams (k = 2 or 3) beat one-hot words at animacy",
        test: &ANIMACY,
        winner: Method::SkipbK3,
        rival: Method::OneHot,
        reported: Some(6.2),
        is_in_first_list: false,
    },
    Published {
        text: "Phrase vectors beat word vectors at paraphrase",
        test: &PARAPHRASE,
        winner: Method::Lexicon,
        rival: Method::Word2vec,
        reported: Some(1.8),
        is_in_first_list: true,
    },
    Published {
        text: "Phrase vectors beat always-yes at paraphrase",
        test: &PARAPHRASE,
        winner: Method::Lexicon,
        rival: Method::AlwaysYes,
        reported: Some(2.9),
        is_in_first_list: true,
    },
];

const PLACEBO: Published = Published {
    text: "Real links beat random spans at NER",
    test: &CONLL,
    winner: Method::SphraseR,
    rival: Method::Placebo,
    reported: None,
    is_in_first_list: true,
};

/// The papers' claims, and then the placebo.
pub(super) fn claims(description: &Description, rows: &[Row]) -> Vec<Claim> {
    let claim = |published: &Published| published.claim(description, rows, None);
    let mut claims: Vec<Claim> = PUBLISHED.iter().map(claim).collect();
    claims.push(Claim {
        family: Some(CONTROL_FAMILY.into()),
        ..placebo(description, rows)
    });
    claims
}

/// The claims of results in format 1, whose placebo was corrected together with the rest.
pub(super) fn first_list(description: &Description, rows: &[Row]) -> Vec<Claim> {
    let listed = PUBLISHED
        .iter()
        .filter(|published| published.is_in_first_list);
    let mut claims: Vec<Claim> = listed
        .map(|published| published.claim(description, rows, None))
        .collect();
    claims.push(placebo(description, rows));
    claims
}

/// The claims that one condition has the systems to test. They are corrected together.
pub(super) fn claims_under(
    description: &Description,
    rows: &[Row],
    condition: &ConditionInfo,
) -> Vec<Claim> {
    let claims = PUBLISHED.iter().map(|published| Claim {
        family: Some(condition.name.clone()),
        condition: Some(condition.name.clone()),
        ..published.claim(description, rows, Some(condition))
    });
    claims.filter(|claim| claim.contrast.is_some()).collect()
}

fn placebo(description: &Description, rows: &[Row]) -> Claim {
    Claim {
        paper: None,
        control: Some(Control::Placebo),
        ..PLACEBO.claim(description, rows, None)
    }
}

impl Published {
    fn claim(
        &self,
        description: &Description,
        rows: &[Row],
        condition: Option<&ConditionInfo>,
    ) -> Claim {
        let test = self.test;
        let own = condition.map(|condition| condition.name.as_str());
        let winner = description.system_under(self.winner, own);
        let dataset = winner.and_then(|winner| test.dataset(description, rows, winner));
        let key = winner
            .zip(dataset)
            .map(|(winner, dataset)| Key::new(test.task, &dataset.name, winner, test.metric));

        // A rival that a condition leaves alone is that of the condition which it changes, or a baseline.
        let like = condition.and_then(|condition| condition.like.as_deref());
        let contrast = key.as_ref().and_then(|key| {
            let mut rivals = [own, like, None]
                .into_iter()
                .filter_map(|name| description.system_under(self.rival, name));
            let rival = rivals.find(|rival| find_row(rows, &key.with_system(rival)).is_some())?;
            Some(Contrast {
                key: key.clone(),
                rival: rival.into(),
            })
        });

        let untested = match (winner, &key) {
            (None, _) => lack_of(self.winner),
            (_, None) => "This run does not have its test set.".into(),
            _ => lack_of(self.rival),
        };
        Claim {
            text: test.claim_text(self.text, dataset),
            paper: Some(test.paper),
            untested: contrast.is_none().then_some(untested),
            contrast,
            reported: self.reported,
            ..Claim::default()
        }
    }
}

fn lack_of(method: Method) -> String {
    match method {
        Method::Outside => {
            "This run does not have those vectors. The profile key animacy.outside names them."
                .into()
        }
        _ => format!("This run does not train {}.", method.name()),
    }
}
