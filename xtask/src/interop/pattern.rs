//! Expected JSON that names only what matters, so that a new field or tool breaks no case.
//!
//! | Pattern | Fits |
//! |---|---|
//! | An object | An object whose members of those names fit; it may have others |
//! | An array | An array of that length whose members fit in order |
//! | `{"$first": p}`, `{"$some": p}`, `{"$none": p}` | An array whose first member, some member or no member fits `p` |
//! | `{"$contains": [..]}`, `{"$lacks": [..]}` | Text with all, or none, of these parts, in any letter case |
//! | `"$absent"` | No member of that name |
//! | Anything else | An equal value |

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

pub(super) fn check(pattern: &Value, actual: &Value) -> Result<()> {
    match (pattern, actual) {
        (Value::Object(members), _) => members.iter().try_for_each(|(key, pattern)| check_key(key, pattern, actual)),
        (Value::Array(patterns), Value::Array(members)) => {
            ensure!(patterns.len() == members.len(), "expected {} members in {actual}", patterns.len());
            let mut pairs = patterns.iter().zip(members).enumerate();
            pairs.try_for_each(|(index, (pattern, member))| check(pattern, member).context(index))
        }
        // JavaScript prints 486.0 as 486.
        (Value::Number(expected), Value::Number(number)) if expected.as_f64() == number.as_f64() => Ok(()),
        _ if pattern == actual => Ok(()),
        _ => bail!("expected {pattern}, got {actual}"),
    }
}

fn check_key(key: &str, pattern: &Value, actual: &Value) -> Result<()> {
    let some_fits = |members: &[Value]| members.iter().any(|member| check(pattern, member).is_ok());
    match (key, actual) {
        ("$first", Value::Array(members)) => {
            check(pattern, members.first().context("the list is empty")?).context(0)?
        }
        ("$some", Value::Array(members)) => ensure!(some_fits(members), "nothing fits {pattern} in {actual}"),
        ("$none", Value::Array(members)) => ensure!(!some_fits(members), "something fits {pattern} in {actual}"),
        ("$contains" | "$lacks", Value::String(text)) => {
            for part in serde_json::from_value::<Vec<String>>(pattern.clone())? {
                let found = text.to_lowercase().contains(&part.to_lowercase());
                ensure!(found == (key == "$contains"), "expected text that {} {part:?}, got {actual}", &key[1..]);
            }
        }
        (_, Value::Object(members)) => match members.get(key) {
            Some(member) => check(pattern, member).context(key.to_owned())?,
            None => ensure!(pattern == "$absent", "no {key} in {actual}"),
        },
        _ => bail!("{key} does not apply to {actual}"),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_pattern_fits_one_value_and_refuses_its_neighbours() {
        for (pattern, fits, misfits) in [
            (json!({ "a": null }), json!({ "a": null, "b": 2 }), json!([{}, { "a": 1 }, null])),
            (json!({ "a": "$absent" }), json!({ "b": 2 }), json!([{ "a": null }, null])),
            (json!([1, 2]), json!([1.0, 2]), json!([[1], [2, 1], [1, 2, 3], ["1", 2]])),
            (json!({ "$first": 1 }), json!([1, 2]), json!([[], [2, 1]])),
            (json!({ "$some": 1 }), json!([2, 1]), json!([[], [2], 1])),
            (json!({ "$none": 1 }), json!([2]), json!([[2, 1], null])),
            (json!({ "$contains": ["a", "b"] }), json!("B a"), json!(["a", ["a", "b"]])),
            (json!({ "$lacks": ["a", "b"] }), json!("c"), json!(["B", null])),
        ] {
            check(&pattern, &fits).unwrap();
            for misfit in misfits.as_array().unwrap() {
                assert!(check(&pattern, misfit).is_err(), "{pattern} fits {misfit}");
            }
        }
    }

    #[test]
    fn a_misfit_names_its_place() {
        let fault = check(&json!({ "items": [{ "qty": 2 }] }), &json!({ "items": [{ "qty": 1 }] })).unwrap_err();
        assert_eq!(format!("{fault:#}"), "items: 0: qty: expected 2, got 1");
    }
}
