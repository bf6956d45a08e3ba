//! Makes a statement fit to be a subquery.

use super::Dialect;

/// The statement without the semicolons, comments and space at its end.
pub(super) fn without_ending(select: &str, dialect: Dialect) -> &str {
    let (mut start, mut end) = (0, 0);
    while let Some(first) = select[start..].chars().next() {
        let rest = &select[start..];
        let comment = comment_length(rest, dialect);
        start += comment.unwrap_or_else(|| token_length(rest, first, dialect));
        if comment.is_none() && first != ';' && !first.is_whitespace() {
            end = start;
        }
    }
    &select[..end]
}

fn comment_length(text: &str, dialect: Dialect) -> Option<usize> {
    let is_line = match dialect {
        // There, `1--1` is a subtraction.
        Dialect::MySql => {
            text.starts_with('#') || text.strip_prefix("--").is_some_and(|rest| !rest.starts_with(|c: char| c > ' '))
        }
        Dialect::Postgres | Dialect::Sqlite => text.starts_with("--"),
    };
    if is_line {
        Some(length_through(text, 0, "\n"))
    } else {
        text.starts_with("/*").then(|| length_through(text, 2, "*/"))
    }
}

/// The length of a quoted text or name, or else of a word, or else of one character.
fn token_length(text: &str, first: char, dialect: Dialect) -> usize {
    let word_end = |from: usize, also: char| {
        let is_inside = |c: char| c.is_alphanumeric() || c == '_' || c == also;
        text[from..].find(|c| !is_inside(c)).map_or(text.len(), |length| from + length)
    };
    match (first, dialect) {
        ('\'' | '"', Dialect::MySql) => escaped_length(text, 1, first),
        ('e' | 'E', Dialect::Postgres) if text[1..].starts_with('\'') => escaped_length(text, 2, '\''),
        ('\'' | '"' | '`', _) => length_through(text, 1, &text[..1]),
        ('[', Dialect::Sqlite) => length_through(text, 1, "]"),
        ('$', Dialect::Postgres) if text[word_end(1, '_')..].starts_with('$') => {
            let tag = &text[..=word_end(1, '_')];
            length_through(text, tag.len(), tag)
        }
        _ => word_end(0, '$').max(first.len_utf8()),
    }
}

fn length_through(text: &str, from: usize, closing: &str) -> usize {
    text[from..].find(closing).map_or(text.len(), |at| from + at + closing.len())
}

/// Like [`length_through`], where a backslash hides the next character.
fn escaped_length(text: &str, from: usize, closing: char) -> usize {
    let mut is_escaped = false;
    let closes = |c: char| {
        let closes = c == closing && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        closes
    };
    text[from..].find(closes).map_or(text.len(), |at| from + at + 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Dialect::{MySql, Postgres, Sqlite};
    use super::without_ending;

    #[test]
    fn only_the_ending_goes() {
        let statements = [
            (Sqlite, "SELECT '; -- x', [a'b], \"c;\" -- it's\nFROM 订单"),
            (Sqlite, r"SELECT 'a\'"),
            (Postgres, r"SELECT $q$ ' ; -- $q$, $$;$$, E'\'; -- ', a # b, x$y$"),
            (Postgres, r"SELECT 1 WHERE a LIKE'\'"),
            (MySql, r#"SELECT 'a\'; -- ', "\\", `;`, 1--1"#),
        ];
        for (dialect, statement) in statements {
            for ending in ["", ";", " ;\n; ", " -- it's done", "; -- done;\n", " /* ' */ ; /* ; */"] {
                assert_eq!(without_ending(&format!("{statement}{ending}"), dialect), statement);
            }
        }
        assert_eq!(without_ending("SELECT 1; # done", MySql), "SELECT 1");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_second_pass_finds_nothing_more(text in "[-;'\"`$#/*\\\\\\[\\] \nEa单]{0,20}") {
            for dialect in [Postgres, Sqlite] {
                let once = without_ending(&text, dialect);
                prop_assert_eq!(without_ending(once, dialect), once);
            }
            prop_assert!(text.starts_with(without_ending(&text, MySql)));
        }
    }
}
