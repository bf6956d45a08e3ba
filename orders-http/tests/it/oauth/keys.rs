//! Which keys count, and how they follow the provider.

use std::thread;
use std::time::Instant;

use serde_json::json;

use super::provider::{KEYS, Provider};
use super::signer::Signer;
use super::{Resource, eventually, with};

#[test]
fn every_signing_key_counts_whatever_stands_beside_it() {
    let (rsa, p256, ed25519) = (Signer::rsa("rsa"), Signer::p256("p256"), Signer::ed25519("ed25519"));
    let rsa_as = |changes| with(rsa.jwk(), changes);
    let provider = Provider::start(&[
        json!({ "kty": "AKP", "kid": "future", "alg": "ML-DSA-44", "pub": "AA" }),
        json!({ "kty": "RSA", "kid": "broken", "n": "?" }),
        json!("no key"),
        rsa_as(json!({ "kid": "for-encryption", "use": "enc", "alg": null })),
        rsa_as(json!({ "kid": "oaep", "use": null, "alg": "RSA-OAEP" })),
        rsa_as(json!({ "kid": "for-wrapping", "use": null, "key_ops": ["wrapKey"] })),
        rsa_as(json!({ "kid": "without-alg", "alg": null, "x5t": "AA", "issuer": "https://login.example" })),
        Signer::p256("older").jwk(),
        rsa.jwk(),
        p256.jwk(),
        ed25519.jwk(),
    ]);
    let resource = Resource::start(&provider, "");
    let cases = [
        (&rsa, json!({ "typ": "at+jwt" }), 200),
        (&p256, json!({}), 200),
        (&p256, json!({ "kid": null }), 200),
        (&ed25519, json!({}), 200),
        (&rsa, json!({ "kid": "without-alg" }), 200),
        (&rsa, json!({ "kid": "without-alg", "alg": "PS256" }), 200),
        (&rsa, json!({ "alg": "PS256" }), 401),
        (&p256, json!({ "kid": "without-alg" }), 401),
        (&rsa, json!({ "kid": "for-encryption" }), 401),
        (&rsa, json!({ "kid": "oaep" }), 401),
        (&rsa, json!({ "kid": "for-wrapping" }), 401),
    ];
    for (key, header, status) in cases {
        assert_eq!(resource.status(&key.sign_with(header.clone(), &provider.claims(json!({})))), status, "{header}");
    }
}

#[test]
fn a_new_key_is_fetched_for_its_first_token_and_the_old_one_ends() {
    let (old, new) = (Signer::p256("old"), Signer::p256("new"));
    let provider = Provider::start(&[old.jwk()]);
    let resource = Resource::start(&provider, "");
    let [old_token, new_token] = [&old, &new].map(|key| key.sign(&provider.claims(json!({}))));
    assert_eq!(resource.status(&old_token), 200);

    provider.publish(&[new.jwk()]);
    eventually(|| {
        let status = resource.status(&new_token);
        assert_eq!(status == 200, provider.times_asked(KEYS) == 2, "the call that causes the fetch gains by it");
        status == 200
    });
    assert_eq!(resource.status(&old_token), 401);
}

#[test]
fn a_withdrawn_key_ends_though_no_token_prompts_a_fetch() {
    let key = Signer::p256("k");
    let provider = Provider::start(&[]);
    provider.publish_briefly(&[key.jwk()]);
    let resource = Resource::start(&provider, "");
    let token = key.sign(&provider.claims(json!({})));
    assert_eq!(resource.status(&token), 200);

    provider.publish(&[]);
    eventually(|| resource.status(&token) == 401);
}

#[test]
fn keys_outlast_an_outage() {
    let key = Signer::p256("k");
    let provider = Provider::start(&[key.jwk()]);
    let resource = Resource::start(&provider, "");
    let fresh_token = || key.sign(&provider.claims(json!({})));
    let stranger = Signer::p256("unknown").sign(&provider.claims(json!({})));
    assert_eq!(resource.status(&fresh_token()), 200);

    let outages: [&dyn Fn(); 2] = [&|| provider.serve(KEYS, "200 OK", "<h1>Back soon</h1>"), &|| provider.stall(KEYS)];
    for begin in outages {
        begin();
        let fetches = provider.times_asked(KEYS);
        eventually(|| resource.status(&stranger) == 401 && provider.times_asked(KEYS) > fetches);
        assert_eq!(resource.status(&fresh_token()), 200);
    }
}

#[test]
fn before_any_keys_a_token_is_asked_to_come_back() {
    let key = Signer::p256("k");
    let provider = Provider::start(&[]);
    provider.serve(KEYS, "502 Bad Gateway", "");
    let resource = Resource::start(&provider, "");
    let token = key.sign(&provider.claims(json!({})));
    let reply = resource.get_order(&token, "A1");
    assert!(reply.status == 503 && reply.headers.contains_key("retry-after"), "{reply:?}");

    provider.publish(&[key.jwk()]);
    eventually(|| resource.status(&token) == 200);
}

#[test]
fn unknown_key_ids_cause_one_fetch_in_five_seconds_at_most() {
    let key = Signer::p256("k");
    let provider = Provider::start(&[key.jwk()]);
    let start = Instant::now();
    let resource = Resource::start(&provider, "");
    thread::scope(|scope| {
        for client in 0..8 {
            let (key, provider, resource) = (&key, &provider, &resource);
            scope.spawn(move || {
                for call in 0..25 {
                    let header = json!({ "kid": format!("{client}-{call}") });
                    assert_eq!(resource.status(&key.sign_with(header, &provider.claims(json!({})))), 401);
                }
            });
        }
    });
    let fetches = provider.times_asked(KEYS) as u64;
    assert!((1..=1 + start.elapsed().as_secs() / 5).contains(&fetches), "{fetches} fetches");
}
