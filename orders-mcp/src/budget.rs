//! The size budget of an answer, and how an answer's lists are cut to fit it.

use std::io;

use serde::Serialize;
use serde_json::{Value, json};

/// The most JSON that one answer may hold. Hosts truncate larger ones without telling the model.
pub(crate) const ANSWER_BYTES: usize = 32_000;

/// The field in which a result says which of its lists were cut.
pub(crate) const CUT_FIELD: &str = "cut";

/// The length of `value` as JSON.
pub(crate) fn json_len(value: &impl Serialize) -> usize {
    struct Counter(usize);
    impl io::Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len();
            Ok(bytes.len())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut counter = Counter(0);
    // What can't be serialised fails again, and is reported, when the answer is written.
    let _ = serde_json::to_writer(&mut counter, value);
    counter.0
}

/// The longest start of `text` that takes at most `bytes` inside a JSON string. A cut falls after a line if one is near.
pub(crate) fn fitting(text: &str, bytes: usize) -> &str {
    let mut used = 0;
    let over = text.char_indices().find(|(_, character)| {
        used += json_len(character) - r#""""#.len();
        used > bytes
    });
    let Some((end, _)) = over else { return text };
    &text[..text[..end].rfind('\n').map(|at| at + 1).filter(|line_end| *line_end > end / 4 * 3).unwrap_or(end)]
}

/// The schema of [`CUT_FIELD`] for a result whose `lists` may be cut.
pub(crate) fn cut_schema(lists: &[&str]) -> Value {
    let counts: serde_json::Map<_, _> =
        lists.iter().map(|list| ((*list).to_owned(), json!({ "type": "integer" }))).collect();
    json!({
        "type": "object",
        "properties": { "left_out": { "type": "object", "properties": counts }, "note": { "type": "string" } },
        "required": ["left_out", "note"],
    })
}

/// Drops rows from the end of `result`'s `lists`, always from the bulkiest, until it fits or they are empty.
/// The result then counts what was left out, beside `note`.
pub(crate) fn cut(result: &mut Value, lists: &[&str], note: &str) {
    let Some(fields) = result.as_object_mut() else { return };
    let longest_counts: serde_json::Map<_, _> =
        lists.iter().map(|list| ((*list).to_owned(), usize::MAX.into())).collect();
    fields.insert(CUT_FIELD.into(), json!({ "left_out": longest_counts, "note": note }));
    let mut excess = json_len(fields).saturating_sub(ANSWER_BYTES);

    let mut candidates: Vec<_> = fields
        .iter_mut()
        .filter(|(name, _)| lists.contains(&name.as_str()))
        .filter_map(|(name, list)| Some(Candidate { name, bytes: json_len(list), rows: list.as_array_mut()?, cut: 0 }))
        .collect();
    while excess > 0
        && let Some(bulkiest) = candidates.iter_mut().filter(|list| !list.rows.is_empty()).max_by_key(|list| list.bytes)
        && let Some(row) = bulkiest.rows.pop()
    {
        let comma = usize::from(!bulkiest.rows.is_empty());
        let freed = json_len(&row) + comma;
        bulkiest.bytes -= freed;
        bulkiest.cut += 1;
        excess = excess.saturating_sub(freed);
    }

    let left_out = candidates.iter().filter(|list| list.cut > 0).map(|list| (list.name.to_owned(), list.cut.into()));
    let left_out = Value::Object(left_out.collect());
    result[CUT_FIELD]["left_out"] = left_out;
}

struct Candidate<'a> {
    name: &'a str,
    rows: &'a mut Vec<Value>,
    bytes: usize,
    cut: usize,
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_cut_result_fits_and_accounts_for_every_row(a in vec(0..3_000_usize, 0..40), b in vec(0..40_000_usize, 0..4)) {
            let rows = |lengths: &[usize]| lengths.iter().map(|&length| "x".repeat(length)).collect::<Vec<_>>();
            let whole = json!({ "id": "1", "a": rows(&a), "b": rows(&b) });
            let mut result = whole.clone();
            cut(&mut result, &["a", "b"], "note");

            prop_assert!(result.to_string().len() <= ANSWER_BYTES);
            for list in ["a", "b"] {
                let (all, kept) = (whole[list].as_array().unwrap(), result[list].as_array().unwrap());
                let left_out = result["cut"]["left_out"][list].as_u64().unwrap_or(0) as usize;
                prop_assert_eq!(&all[..all.len() - left_out], kept);
            }
        }
    }
}
