//! A wrong configuration stops the start with the key and the fix.

use crate::support::try_open;

const SOURCE: &str = "[sources.shop]\npath = '.'\n";

#[track_caller]
fn check(config: &str, expected: &str) {
    let error = try_open(config, &[("orders.csv", "")]).err().unwrap().to_string();
    assert!(error.contains(expected), "{error}");
}

#[test]
fn names_the_key_and_the_fix() {
    check("curency = 'CNY'", "unknown key `curency`; the nearest known one is `currency`");
    check("currency = 'yuan'", "currency: expected an ISO 4217 currency code");
    check("timezone = 'Beijing'", "timezone: expected an IANA zone");
    check("lang = 'fr'", "lang: unknown variant `fr`, expected `en` or `zh`");
    check("[ids]\norder = '('", "ids.order: not a regular expression");
    check("", "sources: add a source");
    check("[sources.shop]\npth = '.'", "sources.shop: unknown key `pth`; the nearest known one is `path`");
    check("[sources.shop]\npath = 'nowhere'", "sources.shop.path:");
    check(&format!("{SOURCE}[orders]\nsource = 'shop'"), "double brackets");
    check(
        &format!("{SOURCE}[[orders]]\nsource = 'shp'"),
        "orders.source: no source is named `shp`; the nearest is `shop`",
    );
    check(&format!("{SOURCE}[[items]]\nsource = 'shop'"), "orders: add an [[orders]] feed");
    check(&format!("{SOURCE}[[orders]]\nsource = 'shop'\nstatus = {{ 1 = 'payed' }}"), "orders.status.1: `payed`");
    check(&format!("{SOURCE}[rules.SHIP_OVERDU]"), "the nearest is `SHIP_OVERDUE`");
    check(&format!("{SOURCE}[rules.SHIP_OVERDUE]\nafter = 'soon'"), "rules.SHIP_OVERDUE.after: expected a duration");
    check(&format!("{SOURCE}[rules.SIGN_DISPUTE]\nafter = '1h'"), "has no threshold");
}

#[test]
fn never_repeats_a_misplaced_secret() {
    let error = try_open("[sources]\nshop = 'mysql://u:hunter2@db/shop'", &[("a", "")]).err().unwrap().to_string();
    assert_eq!(error, "sources.shop: expected a table of settings");
}
