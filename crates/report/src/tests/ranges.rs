use phrasemark_io::Lines;

use super::results;
use crate::{Ranges, Results};

#[test]
fn ranges_follow_the_spread_and_catch_what_is_wrong() {
    let csv = Ranges::derive(&[results("s", &[90.0, 91.0, 92.0])])
        .to_csv()
        .unwrap();
    assert!(csv.ends_with(b"p,ner,d,s,f1,3,86.91,95.09\n"));
    let saved_again = String::from_utf8_lossy(&csv)
        .replace(',', ";")
        .replace("low", "Low")
        + ";;;\n";
    let ranges = Ranges::read(Lines::from_bytes("ranges", csv).unwrap()).unwrap();
    assert_eq!(
        Ranges::read(Lines::from_bytes("ranges", saved_again).unwrap()).unwrap(),
        ranges
    );
    let fault = |run: Results| ranges.check(&run).unwrap().remove(0).fault;
    assert_eq!(fault(results("s", &[87.0; 3])), None);
    assert_eq!(fault(results("s", &[86.0; 3])).unwrap(), "out of range");
    assert_eq!(fault(results("s", &[96.0; 3])).unwrap(), "out of range");
    assert_eq!(
        fault(results("s", &[91.0; 2])).unwrap(),
        "has 2 of its 3 seeds"
    );
    assert_eq!(
        fault(results("t", &[91.0; 3])).unwrap(),
        "the row is missing"
    );
    let mut other_profile = results("s", &[91.0; 3]);
    other_profile.profile = "other".into();
    assert!(ranges.check(&other_profile).is_err());
}
