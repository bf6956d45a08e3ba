//! When the process ends, and what it has written by then.

use std::io::{BufRead, BufReader, Read, Write};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::client::{assert_exits_cleanly, binary, messages, pipe};
use crate::either_transport::Era;

fn get_order(era: Era, id: u64) -> Value {
    era.request(id, "tools/call", json!({ "name": "get_order", "arguments": { "order_id": "ORD2026090142" } }))
}

/// The opening, under id 0, and then `messages`.
fn session(era: Era, messages: impl Iterator<Item = Value>) -> String {
    let (method, params) = era.opening();
    [era.request(0, method, params)].into_iter().chain(messages).map(|message| format!("{message}\n")).collect()
}

fn slow_reader_gets_every_answer(era: Era) {
    let mut child = binary(&[]).spawn().unwrap();
    let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let input = session(era, (1..=5000).map(|id| get_order(era, id)));
    let writer = thread::spawn(move || stdin.write_all(input.as_bytes()).unwrap());

    thread::sleep(Duration::from_secs(1));
    assert!(!writer.is_finished(), "the server must stop reading while its answers aren't read");

    let mut output = Vec::new();
    while !writer.is_finished() {
        stdout.read_until(b'\n', &mut output).unwrap();
    }
    // Stdin has closed. Left to itself, rmcp would drop the remaining answers after five seconds.
    thread::sleep(Duration::from_secs(6));
    stdout.read_to_end(&mut output).unwrap();
    assert_exits_cleanly(&mut child);

    let mut answers = messages(&output);
    answers.sort_by_key(|answer| answer["id"].as_u64());
    assert!(answers.iter().map(|answer| answer["id"].as_u64().unwrap()).eq(0..=5000), "{} answers", answers.len());
    assert!(answers[1..].iter().all(|answer| answer["result"]["structuredContent"]["amount"] == "486.00"));
}

#[test]
fn five_thousand_requests_get_five_thousand_answers_from_a_slow_reader() {
    thread::scope(|scope| {
        for era in Era::BOTH {
            scope.spawn(move || slow_reader_gets_every_answer(era));
        }
    });
}

#[test]
fn requests_that_share_an_id_are_each_answered() {
    for era in Era::BOTH {
        let output = pipe(session(era, (0..200).map(|_| get_order(era, 1))).as_bytes());
        assert_eq!(messages(&output.stdout).iter().filter(|answer| answer["id"] == 1).count(), 200);
    }
}

#[test]
fn cancelled_requests_hold_up_neither_later_ones_nor_the_exit() {
    let cancel = |id| json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } });
    for era in Era::BOTH {
        let cancelled = (1..=500).flat_map(|id| [get_order(era, id), cancel(id)]);
        let output = pipe(session(era, cancelled.chain([get_order(era, 501)])).as_bytes());
        assert_eq!(output.status.code(), Some(0));
        assert!(messages(&output.stdout).iter().any(|answer| answer["id"] == 501));
    }
}

#[test]
fn stdin_closing_before_any_request_is_no_error() {
    let output = pipe(b"");
    assert_eq!((output.status.code(), output.stdout), (Some(0), Vec::new()));
    assert_eq!(String::from_utf8_lossy(&output.stderr).lines().count(), 1);
}

#[test]
fn the_process_ends_when_its_reader_goes_though_stdin_stays_open() {
    let busy = session(Era::Initialize, (1..=100).map(|id| get_order(Era::Initialize, id)));
    let idle = cfg!(target_os = "linux").then(String::new);
    for input in [busy].into_iter().chain(idle) {
        let mut child = binary(&[]).spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
        drop(child.stdout.take());
        assert_exits_cleanly(&mut child);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn answers_that_cannot_be_written_are_an_error() {
    let full_disk = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let mut child = binary(&[]).stdout(full_disk).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(session(Era::Initialize, [].into_iter()).as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("No space left"));
}

#[test]
fn a_query_that_never_ends_gets_an_error_once_stdin_has_closed() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("shop.db"), "").unwrap();
    let config = folder.path().join("orders.toml");
    let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) \
                   SELECT -i AS order_id, 'paid' AS status, 1 AS amount FROM n";
    let source = "[sources.shop]\nurl = 'sqlite:shop.db'\ntimeout = '10m'";
    std::fs::write(&config, format!("{source}\n[[orders]]\nsource = 'shop'\nselect = \"{endless}\"")).unwrap();

    let mut child = binary(&["--config", config.to_str().unwrap()]).spawn().unwrap();
    let input = session(Era::Initialize, (1..=2).map(|id| get_order(Era::Initialize, id)));
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    assert_eq!(String::from_utf8(output.stdout).unwrap().matches("Stdin closed before a source answered").count(), 2);
}
