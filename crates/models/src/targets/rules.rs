//! The rules that give some titles a class. The classifier learns the other titles from those.

use std::sync::LazyLock;

use foldhash::HashMap;
use phrasemark_runtime::internal::compact::NameClass;
use phrasemark_runtime::internal::compact::NameClass::{
    Organisation, Other, Outside, Person, Place,
};

use crate::corpus::{Article, Corpus, MarkKind};

type Rules = HashMap<&'static str, NameClass>;

fn rules(lists: &[(NameClass, &'static str)]) -> Rules {
    let mut rules = Rules::default();
    for &(class, words) in lists {
        rules.extend(words.split_whitespace().map(|word| (word, class)));
    }
    rules
}

/// The last word of a qualifier, as in `Mercury (planet)`, or of an infobox's name.
static KINDS: LazyLock<Rules> = LazyLock::new(|| {
    rules(&[
        (
            Person,
            "actor actress archbishop architect artist astronaut athlete author biography bishop
            boxer businessman character coach comedian composer congressman cricketer criminal
            cyclist director driver emperor engineer entertainer footballer general governor
            historian journalist judge leader monarch musician officeholder officer painter person
            pharaoh philosopher player poet politician pope president producer rapper royalty saint
            scientist screenwriter senator singer sportsperson swimmer wrestler writer",
        ),
        (
            Place,
            "airport bridge building canal cemetery city constellation constituency country county
            crater dam district highway island islands jurisdiction lake lighthouse moon mountain
            municipality nrhp park place planet province region river road settlement site
            skyscraper stadium state street structure town village",
        ),
        (
            Organisation,
            "agency airline am band channel club company duo fm group label magazine
            manufacturer network newspaper non-profit organisation organization party publisher
            retailer school team union university",
        ),
        (
            Other,
            "album anime artwork attack automobile award ballet book case conflict cvg election ep
            episode film game hurricane language manga miniseries movie musical novel opera painting
            people play poem season series ship show single software song soundtrack story
            television tour treaty tribe vg weapon",
        ),
        (Outside, "anatomy disease rank taxon title"),
    ])
});

/// The head of a title: its last word, or the last before a preposition.
static HEADS: LazyLock<Rules> = LazyLock::new(|| {
    rules(&[
        (
            Place,
            "Abbey Airfield Airport Arena Avenue Basin Bay Boulevard Bridge Building Canal Canyon
            Castle Cathedral Cemetery Coast Colony County Creek Dam Desert District Empire
            Expressway Freeway Gardens Glacier Gulf Harbor Hall Harbour Heights Highlands Highway Hills
            Hotel Island Islands Isle Kingdom Lake Mosque Mountain Mountains Municipality Ocean
            Palace Parish Parkway Peninsula Plateau Prefecture Province Region Republic Reservoir
            River Road Route Sea Square Stadium Station Strait Street Territory Township Tunnel Valley",
        ),
        (
            Organisation,
            "A.F.C. AG Academy Administration Agency Airlines Airways Alliance Army Assembly
            Association Authority Band Bank Battalion Board Brigade Bureau Club Co. College Comics
            Commission Committee Communications Company Congress Corp. Corporation Corps Council
            Department Electric Entertainment Exchange F.C. FC Federation Fleet Force Foundation
            Front Fund Gazette Government Group Globe Guard Herald Holdings Magazine Chronicle Express Post Telegraph Reporter Inc. Industries Institute
            Institution Laboratories Laboratory Legislature Limited Ltd Ltd. Ministry Motors Navy
            Network News Office Orchestra Organisation Organization Parliament Party Pictures Police
            Press Productions Publishing Records Regiment Rovers School Senate Railroad Railway Railways Service Society
            Squadron Studios Systems Technologies Times Tribune Trust Union United University
            Wanderers plc team",
        ),
        (
            Other,
            "Act Agreement Amendment Award Awards Battle Bowl Campaign Championship Championships
            100 200 Chart Charts Songs Christianity Constitution Crisis Crusade Cup Day Declaration Festival Games
            Massacre Medal Olympics Open Prix Prize Rebellion Revolution Series Siege Tournament
            Treaty Trophy Uprising War Wars dynasty election language languages mythology people
            peoples season",
        ),
        (
            Outside,
            "Admiral Bachelor Chancellor Chief Colonel Commander Culture Doctor Economy General
            Geography Governor History Lieutenant List Marshal Master Mayor Member Minister Officer
            Politics Premier President Professor Secretary Sergeant Speaker",
        ),
    ])
});

/// The first word of a title that its head does not settle.
static OPENINGS: LazyLock<Rules> = LazyLock::new(|| {
    rules(&[
        (Place, "Cape Fort Interstate Lake Loch Mount Port River"),
        (Organisation, "AC AS FC FK SC SK VfB VfL"),
        (
            Other,
            "HMAS HMCS HMS Hurricane Operation RMS SMS Typhoon USS",
        ),
    ])
});

/// The field of a template that a link stands in.
static FIELDS: LazyLock<Rules> = LazyLock::new(|| {
    rules(&[
        (
            Person,
            "architect author candidate children cinematography commander composer director
            editing father goals gueststar influences leadername manager monarch mother narrator
            parents portrayer primeminister producer referee screenplay showrunner spouse starring
            vicepresident writer",
        ),
        (
            Place,
            "birthplace capital city cityofbirth cityofdeath counties country countryofbirth
            countryofdeath county deathplace headquarters hometown largestcity nearestcity origin
            placeofbirth placeofburial placeofdeath province residence restingplace shirecounty
            shiredistrict sitestadium stadium state subdivisionname",
        ),
        (
            Organisation,
            "almamater branch club clubs currentclub debutteam developer distributor
            draftteam employer finalteam formerteams highschool label managerclubs manufacturer
            network newspaper party publisher shipbuilder studio teams workinstitution
            workinstitutions workplaces youthclubs",
        ),
        (
            Other,
            "album awards battles ethnicity followedby fromalbum languages nextsingle lastsingle
            platforms religion series",
        ),
        (
            Outside,
            "classis familia genre genus instrument leadertitle occupation ordo phylum position
            rank regnum subdivisiontype",
        ),
    ])
});

/// Titles that are linked to often, and that the rules and the classifier get wrong.
static CORRECTIONS: LazyLock<Rules> = LazyLock::new(|| {
    let lists = [
        (
            Person,
            "Allah, Batman, Buddha, Christ, Dalai Lama, God, Jesus, Satan, Shiva, Spider-Man,
            Virgin Mary",
        ),
        (
            Place,
            "Americas, Atlantic, Azores, Brunei, Dardanelles, Earth, Europe, Hollywood,
            Indian subcontinent, Irish Free State, Jupiter, Kiel, Latin America, Low Countries,
            Midwestern United States, Minsk, Moon, Neptune, North America, Pluto, Saturn,
            Soviet Union, Sun, Union of South Africa, Uranus, Venus, West Bank,
            Western United States, White House, World Trade Center, Yukon",
        ),
        (
            Organisation,
            "Aerosmith, Al-Qaeda, American Red Cross, Bayer Leverkusen, Catholic Church,
            Church of England, Coldplay, Colorado Rockies, Deep Purple, Destiny's Child,
            Grateful Dead, Green Day, Guns N' Roses, Hamas, Korn, Major League Baseball, McDonald's,
            Megadeth, Metallica, Newsday, Pepsi, Ramones, Red Cross, Renault, Roman Catholic Church,
            Scotland Yard, Slayer, Sports Illustrated, Supreme Court of the United States,
            The Huffington Post, The New Yorker, The Pentagon, The Wall Street Journal, U2,
            Wall Street Journal",
        ),
        (
            Other,
            "American football, Angles, Arabs, Attack on Pearl Harbor, Australian rules football,
            Bolshevik, Communist, Easter, Franks, Goths, Greeks, Internet, Islamic, Jews, Moors,
            Mongols, Muslim, Muslims, National Historic Landmark,
            National Register of Historic Places, Nazi, New Deal, Normans, Persians, Saxons, Serbs,
            Slavs, Soviet, Viking, World Heritage Site",
        ),
        (
            Outside,
            "AIDS, B-side, CD, CD-ROM, CEO, DNA, DVD, GDP, GPS, HIV, LGBT, LSD, MP3, PDF, Pope,
            RNA, US$, USD, UTC, United States dollar, VHS, X-ray",
        ),
    ];
    let entries = |(class, titles): (NameClass, &'static str)| {
        titles.split(',').map(move |title| (title.trim(), class))
    };
    lists.into_iter().flat_map(entries).collect()
});

pub const MONTHS: &str =
    "January February March April May June July August September October November December";
const PREPOSITIONS: [&str; 4] = ["of", "for", "in", "at"];

/// A title, cut into its parts.
pub struct Title<'a> {
    /// The words before any comma or qualifier.
    pub words: Vec<&'a str>,
    /// What follows a comma, as in `Paris, Texas`.
    pub after_comma: Option<&'a str>,
    /// What stands in brackets at the end.
    pub qualifier: Option<&'a str>,
}

impl<'a> Title<'a> {
    pub fn new(title: &'a str) -> Self {
        let qualified = title
            .strip_suffix(')')
            .and_then(|rest| rest.rsplit_once(" ("));
        let name = qualified.map_or(title, |(name, _)| name);
        let divided = name.split_once(", ");
        Self {
            words: divided
                .map_or(name, |(first, _)| first)
                .split(' ')
                .collect(),
            after_comma: divided.map(|(_, rest)| rest),
            qualifier: qualified.map(|(_, qualifier)| qualifier),
        }
    }

    pub fn head(&self) -> &'a str {
        let preposition = self
            .words
            .iter()
            .position(|word| PREPOSITIONS.contains(word));
        self.words[preposition.unwrap_or(self.words.len()).max(1) - 1]
    }

    /// Whether it is a day of the year, such as `May 4`. Old articles link every date.
    pub fn is_date(&self) -> bool {
        let is_month = |word: &&str| MONTHS.split_whitespace().any(|month| month == *word);
        self.words.len() <= 2
            && self
                .words
                .iter()
                .all(|word| is_month(word) || word.parse::<u32>().is_ok())
    }

    /// The class that its own words give it.
    pub fn class(&self) -> Option<NameClass> {
        if let Some(qualifier) = self.qualifier {
            if qualifier.contains("born ") {
                return Some(Person);
            }
            if let Some(class) = class_of_kind(qualifier) {
                return Some(class);
            }
        }
        if self.words.len() < 2 {
            return self.words[0].ends_with("ism").then_some(Other);
        }
        if let ["House", "of", "Commons" | "Lords" | "Representatives", ..]
        | [.., "House", "of", _] = self.words[..]
        {
            return Some(Organisation);
        }
        // A ship may be named for anything, and a list may be of anything.
        let opening = OPENINGS.get(self.words[0]).copied();
        opening
            .filter(|&class| class == Other)
            .or(HEADS.get(self.head()).copied())
            .or(opening)
    }
}

fn class_of_kind(kind: &str) -> Option<NameClass> {
    KINDS
        .get(kind.rsplit(' ').next()?.to_lowercase().as_str())
        .copied()
}

pub fn corrected_class(title: &str) -> Option<NameClass> {
    CORRECTIONS.get(title).copied()
}

pub fn class_of_field(field: &str) -> Option<NameClass> {
    FIELDS.get(field).copied()
}

/// The class of an article's own subject.
pub fn class_of_subject(corpus: &Corpus, article: &Article) -> Option<NameClass> {
    class_of_page(article.infobox.as_deref(), &article.categories).or_else(|| {
        let first = &article.sentences[0];
        let bold = first.marked(MarkKind::Bold).next()?;
        let mut next_words = first.words[bold.end..].iter().take(3);
        if next_words.any(|&word| corpus.text(word) == "born") {
            return Some(Person);
        }
        Title::new(&corpus.join(&first.words[bold])).class()
    })
}

fn class_of_page(infobox: Option<&str>, categories: &[String]) -> Option<NameClass> {
    let has_category = |endings: &[&str]| {
        categories
            .iter()
            .any(|category| endings.iter().any(|ending| category.ends_with(ending)))
    };
    if has_category(&[" births", " deaths", "Living people"]) {
        return Some(Person);
    }
    let from_infobox = infobox.and_then(|name| match name {
        // It serves both people and bands, and a person's article has a category of births.
        "musical artist" => (!categories.is_empty()).then_some(Organisation),
        "military unit" | "radio station" => Some(Organisation),
        "ethnic group" => Some(Other),
        _ if name.starts_with("ship") || name.starts_with("aircraft") => Some(Other),
        _ => class_of_kind(name).or_else(|| class_of_kind(name.split(' ').next()?)),
    });
    let is_work = || {
        has_category(&[
            " albums",
            " films",
            " novels",
            " singles",
            " songs",
            " episodes",
            " games",
        ])
    };
    from_infobox.or_else(|| is_work().then_some(Other))
}
