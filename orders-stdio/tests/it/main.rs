//! Tests of the built `orders-stdio`.

#![cfg(test)]

mod client;
mod diagnose;
mod either_transport;
mod issues;
mod lifetime;
mod lines;
