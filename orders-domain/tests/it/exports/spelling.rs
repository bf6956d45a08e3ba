//! Columns of numbers and times, however they are spelt.

use crate::support::{ALL, open};

const SUMMED: &str = "[[orders]]\nsource = 'files'\nselect = '''SELECT trim(order_id) AS order_id, status, \
    sum(amount) AS amount, datetime(created_at) AS created_at FROM orders GROUP BY 1'''";

/// Order A's amount and time, or the error: in our own layout, and through SQL.
async fn read(settings: &str, rows: &str) -> [String; 2] {
    let file = format!("order_id,status,amount,created_at\n{rows}\n");
    let read = async |feed| match open(&format!("{settings}\n{feed}"), &[("orders.csv", &file)])
        .shop
        .order(ALL, "A", &[])
        .await
    {
        Ok(found) => format!(
            "{} {}",
            found.order.amount,
            found.order.created_at.value().map_or("none".into(), ToString::to_string)
        ),
        Err(error) => error.to_string(),
    };
    [read("").await, read(SUMMED).await]
}

#[tokio::test]
async fn a_column_or_a_setting_decides_what_a_cell_leaves_open() {
    for (settings, rows) in [
        ("", "A,paid,\"¥1,234.00\",2026年4月3日 9时30分"),
        ("", "A,paid,1.234,03/04/26 9:30\nB,paid,\"5,50\",13/04/26 9:30"),
        ("", "A,paid,\"1,234\",4/3/2026 9:30 AM\nB,paid,5.50,4/13/2026 1:00 PM"),
        ("", "A,paid,1234,46115.39583333\nB,paid,five,N/A"),
        ("decimal = ','\ndate_order = 'dmy'", "A,paid,1.234,03.04.2026 09:30"),
    ] {
        assert_eq!(read(settings, rows).await, ["1234.00 2026-04-03T09:30:00+08:00"; 2], "{rows}");
    }
    assert_eq!(read("", "A,paid,5,N/A").await, ["5.00 none"; 2]);
}

#[tokio::test]
async fn doubt_names_the_file_the_column_a_value_and_the_fix() {
    for (rows, expected) in [
        ("A,paid,\"1,234\",", ["\"amount\"", "1,234", "`decimal`"]),
        ("A,paid,5,03/04/2026", ["\"created_at\"", "03/04/2026", "`date_order`"]),
        ("A,paid,5,03/04/2026\nB,paid,5,13/04/2026\nC,paid,5,04/13/2026", ["13/04/2026", "04/13/2026", "`date_order`"]),
        ("A,paid,5,26/09/15 9:30\nB,paid,5,25/12/30", ["26/09/15", "year or its day", "four-digit"]),
        ("A,paid,5,\n5.37518E+12,paid,5,", ["\"order_id\"", "5.37518E+12", "download the file again"]),
    ] {
        for message in read("", rows).await {
            assert!(message.contains("orders.csv") && expected.iter().all(|part| message.contains(part)), "{message}");
        }
    }
    assert_eq!(read("", "A,paid,5,\n12e45678,paid,5,").await, ["5.00 none"; 2]);
}

#[tokio::test]
async fn an_unreadable_cell_is_not_zero_in_a_sum() {
    let [_, summed] = read("", "A,paid,5,\nA,paid,five,\nB,paid,1,").await;
    assert!(summed.contains("a cell that is no number"), "{summed}");
}

#[tokio::test]
async fn a_sign_of_another_currency_is_refused() {
    let [own_layout, _] = read("", "A,paid,€5.00,").await;
    assert!(own_layout.contains("an amount in CNY"), "{own_layout}");
}

#[tokio::test]
async fn ids_and_unread_columns_are_left_alone() {
    let feed = "[[orders]]\nsource = 'files'\nselect = \"SELECT x AS order_id, 'paid' AS status, 5 AS amount FROM t\"";
    let fixture = open(feed, &[("t.csv", "x,day,card\n\"1,234\",03/04/2026,5.37518E+12\n")]);
    assert_eq!(fixture.shop.order(ALL, "1,234", &[]).await.unwrap().order.amount.to_string(), "5.00");
}
