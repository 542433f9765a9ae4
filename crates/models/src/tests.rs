use phrasemark::corpus::Overlap;
use phrasemark::simd::Level;
use phrasemark_runtime::internal::Sentence;
use phrasemark_runtime::internal::compact::NameClass::{
    self, Organisation, Other, Outside, Person, Place,
};
use phrasemark_runtime::internal::compact::{Base, Encoder, Sources};

use crate::corpus::Corpus;
use crate::targets::Classes;
use crate::targets::classifier::{Classifier, Feature};
use crate::targets::rules::Title;
use crate::{network, silver, targets, vectors};

/// Made-up articles, each about a writer in a town.
fn articles() -> Vec<String> {
    let names = [
        "Jane Eyre",
        "Oliver Twist",
        "Emma Woodhouse",
        "Tom Sawyer",
        "Anne Elliot",
    ];
    let towns = ["Oslo", "New York", "Lima", "Cairo"];
    let article = |n: usize| {
        let (name, other, town) = (names[n % 5], names[(n + 1) % 5], towns[n % 4]);
        format!(
            "{{{{Infobox person\n| birth_place = [[{town}]]\n| spouse = [[{other}]]\n}}}}\n\
             '''{name}''' wrote {n} books in [[{town}]]. Later [[{other}]] sailed to {town} for the [[Royal Navy]]. \
             The [[Peru (country)|Peruvian]] press read ''[[Emma (novel)|Emma]]'' to {other}."
        )
    };
    (0..200).map(article).collect()
}

#[test]
fn titles_are_classed_by_their_own_words() {
    for (title, class) in [
        ("Mercury (planet)", Some(Place)),
        ("Tom Sawyer (born 1835)", Some(Person)),
        ("University of Lake Town", Some(Organisation)),
        ("Mount Doom", Some(Place)),
        ("HMS Tiger Bay", Some(Other)),
        ("History of Peru", Some(Outside)),
        ("Jane Eyre", None),
    ] {
        assert_eq!(Title::new(title).class(), class, "{title}");
    }
}

#[test]
fn names_are_carried_to_unlinked_mentions_and_unknown_ones_are_left_open() {
    let source = "[[Jane Eyre|Queen Jane Eyre]] left [[Paris, Texas]] in May. Then Eyre met the [[Peru|Peruvian]] \
                  Zed Quux. She joined the [[Royal Navy]] and read ''Bleak House'' on [[Ship|ships]].";
    let corpus = Corpus::new(vec![source.into()], &Overlap::default());
    let class = |title: &String| match title.as_str() {
        "Jane Eyre" => Person,
        "Paris, Texas" | "Peru" => Place,
        "Royal Navy" => Organisation,
        _ => Outside,
    };
    let classes: Vec<Classes> = corpus
        .titles
        .texts
        .iter()
        .map(class)
        .map(Classes::one)
        .collect();
    assert_eq!(
        silver::excerpt(&corpus, &silver::label(&corpus, &classes)),
        "Queen [Jane Eyre PER] left [Paris LOC] , [Texas LOC] in May .\n\
         Then? Eyre! met the [Peruvian MISC] Zed! Quux! .\n\
         She? joined the [Royal Navy ORG] and read [Bleak House ORG/MISC] on ships .\n"
    );
}

#[test]
fn the_order_of_articles_changes_nothing_and_test_text_is_left_out() {
    let secret = "one two three four five six seven eight nine ten eleven twelve thirteen";
    let mut held_out = Overlap::default();
    held_out.add(secret.split(' '));
    let mut sources = articles();
    sources.extend([format!("Count {secret}."), sources[0].clone()]);
    let corpus = Corpus::new(sources.clone(), &held_out);
    assert_eq!(
        (
            corpus.articles.len(),
            corpus.overlapping_articles,
            corpus.repeated_paragraphs
        ),
        (200, 1, 1)
    );
    assert_eq!(corpus.spellings.number("eleven"), None);
    sources.reverse();
    let reversed = Corpus::new(sources, &held_out);
    assert!(
        corpus
            .sentences()
            .map(|sentence| &sentence.words)
            .eq(reversed.sentences().map(|sentence| &sentence.words))
    );
    assert_eq!(corpus.spellings.texts, reversed.spellings.texts);
}

#[test]
fn the_classifier_steps_against_the_gradient_of_its_loss() {
    const STEP: f32 = 0.01;
    let features = [
        Feature {
            column: 3,
            value: 0.5,
        },
        Feature {
            column: 9,
            value: -2.0,
        },
    ];
    let mut classifier = Classifier::new();
    classifier.learn(&features, Person, 0.2);
    let before = classifier.weights[9];
    let mut slopes = Vec::new();
    for class in 0..NameClass::ALL.len() {
        let mut loss = |change: f32| {
            classifier.weights[9][class] = before[class] + change;
            -classifier.probabilities(&features)[Place as usize].ln()
        };
        slopes.push((loss(STEP) - loss(-STEP)) / (2.0 * STEP));
        classifier.weights[9] = before;
    }
    classifier.learn(&features, Place, 1.0);
    for ((before, after), slope) in before.into_iter().zip(classifier.weights[9]).zip(slopes) {
        assert!((before - after - slope).abs() < 1e-3);
    }
}

fn small_base() -> Base {
    let corpus = Corpus::new(articles(), &Overlap::default());
    let vectors = vectors::train(&corpus, Level::best()).unwrap();
    let labels = silver::label(&corpus, &targets::classify(&corpus, &vectors));
    network::train(&corpus, &labels, &vectors, 20.0, Level::best(), &|_| {}).unwrap()
}

#[test]
fn a_base_learns_the_classes_of_its_corpus_from_links_alone() {
    let encoder = Encoder {
        base: Some(Base::from_bytes(&small_base().to_bytes()).unwrap().into()),
        vectors: Vec::new(),
        sources: Sources {
            case: true,
            names: true,
            document: true,
        },
    };
    let tokens = "later tom sawyer sailed to lima for the royal navy ."
        .split(' ')
        .map(String::from);
    let tokens: Vec<String> = tokens.collect();
    let inputs = encoder.encode(Level::best(), &[Sentence::new(0, &tokens)]);
    let class = |token: usize| {
        NameClass::of_role(
            inputs
                .roles(token)
                .iter()
                .position(|&share| share > 0.5)
                .unwrap(),
        )
    };
    assert_eq!(
        [3, 1, 2, 5, 9].map(class),
        [Outside, Person, Person, Place, Organisation]
    );
}
