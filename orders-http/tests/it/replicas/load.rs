//! Callers that ask for orders until they are stopped or reach their bound.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::cluster::{ORDERS, Proxy};

const CALLERS: usize = 8;
const MOST_CALLS_EACH: usize = 10_000;

/// So that a fast machine doesn't reach the bound while a replica drains.
const PAUSE: Duration = Duration::from_millis(5);

/// How many answers show that a replica is serving.
const ENOUGH: usize = 100;

#[derive(Debug)]
pub(super) struct Answer {
    pub(super) replica: SocketAddr,
    pub(super) trace_id: String,
    pub(super) order_id: String,
}

/// Dropping it stops the callers.
pub(super) struct Load {
    outcomes: Receiver<Result<Answer, String>>,
    stopped: Arc<AtomicBool>,
    answers: Vec<Answer>,
}

impl Load {
    pub(super) fn start(proxy: &Proxy) -> Self {
        let (sender, outcomes) = channel();
        let stopped = Arc::new(AtomicBool::new(false));
        for caller in 0..CALLERS {
            let (proxy, sender, stopped) = (proxy.clone(), sender.clone(), Arc::clone(&stopped));
            let numbers = (1..=MOST_CALLS_EACH).map(move |call| caller * MOST_CALLS_EACH + call);
            thread::spawn(move || {
                numbers.take_while(|_| !stopped.load(Relaxed)).all(|number| sender.send(ask(&proxy, number)).is_ok())
            });
        }
        Self { outcomes, stopped, answers: Vec::new() }
    }

    /// Waits for new answers from `replica`. Any failed call fails the test.
    pub(super) fn wait_for_answers_from(&mut self, replica: SocketAddr) {
        self.answers.extend(self.outcomes.try_iter().map(Result::unwrap));
        let mut count = 0;
        while count < ENOUGH {
            let answer = self.outcomes.recv().expect("the replica answers before the load ends").unwrap();
            count += usize::from(answer.replica == replica);
            self.answers.push(answer);
        }
    }

    pub(super) fn finish(mut self) -> Vec<Answer> {
        self.stopped.store(true, Relaxed);
        self.answers.extend(self.outcomes.iter().map(Result::unwrap));
        self.answers
    }
}

fn ask(proxy: &Proxy, number: usize) -> Result<Answer, String> {
    thread::sleep(PAUSE);
    let (order_id, trace_id) = (format!("ORD-{}", number % ORDERS + 1), format!("{number:032x}"));
    let (replica, order) = proxy.call("get_order", &json!({ "order_id": order_id }), Some(&trace_id))?;
    if order["order_id"] != order_id {
        return Err(format!("asked for {order_id}, got {order}"));
    }
    Ok(Answer { replica, trace_id, order_id })
}
