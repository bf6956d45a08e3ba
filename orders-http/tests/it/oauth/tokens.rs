//! Which tokens are believed.

use aws_lc_rs::hmac;
use serde_json::json;

use super::provider::{KEYS, Provider};
use super::signer::{Signer, base64, jwt};
use super::{PUBLIC_URL, Resource, eventually, now, with};

#[track_caller]
fn assert_invalid(resource: &Resource, token: &str, reason: &str) {
    let reply = resource.get_order(token, "A1");
    assert_eq!(reply.status, 401, "{reason}: {reply:?}");
    let challenge = &reply.headers["www-authenticate"];
    assert!(challenge.contains(r#"error="invalid_token""#) && challenge.contains(reason), "{reason}: {challenge}");
    assert!(challenge.contains("resource_metadata=") && !reply.body.contains("A1"), "{reply:?}");
}

#[test]
fn time_audience_and_issuer_must_be_there_and_right() {
    let key = Signer::rsa("k");
    let provider = Provider::start(&[key.jwk()]);
    let resource = Resource::start(&provider, "");
    let good = [
        json!({}),
        json!({ "aud": ["account", PUBLIC_URL] }),
        json!({ "nbf": now() + 10 }),
        json!({ "exp": now() as f64 + 600.5 }),
    ];
    for changes in good {
        assert_eq!(resource.status(&key.sign(&provider.claims(changes.clone()))), 200, "{changes}");
    }
    let bad = [
        (json!({ "exp": now() - 45 }), "has expired"),
        (json!({ "exp": null }), "lacks"),
        (json!({ "exp": "never" }), "lacks"),
        (json!({ "nbf": now() + 300 }), "not valid yet"),
        (json!({ "nbf": "tomorrow" }), "not a signed JWT"),
        (json!({ "aud": null }), "lacks"),
        (json!({ "aud": [] }), "another audience"),
        (json!({ "aud": "https://shop.example/b/mcp" }), "another audience"),
        (json!({ "aud": ["account", "https://shop.example"] }), "another audience"),
        (json!({ "iss": null }), "lacks"),
        (json!({ "iss": "https://other.example" }), "another issuer"),
        (json!({ "iss": format!("{}/", provider.issuer) }), "another issuer"),
        (json!({ "iss": [provider.issuer] }), "another issuer"),
        (json!({ "sub": null }), "has no sub"),
    ];
    for (changes, reason) in bad {
        assert_invalid(&resource, &key.sign(&provider.claims(changes)), reason);
    }
}

#[test]
fn only_the_issuers_private_key_makes_a_token() {
    let (key, other) = (Signer::rsa("k"), Signer::rsa("k"));
    let secret = json!({ "kty": "oct", "kid": "shared", "k": base64("published by mistake") });
    let provider = Provider::start(&[with(key.jwk(), json!({ "alg": null })), secret]);
    let resource = Resource::start(&provider, "");
    let claims = provider.claims(json!({}));
    let good = key.sign(&claims);
    assert_eq!(resource.status(&good), 200);

    let hs256 = |id: &str, secret: &[u8]| {
        let sign = |message: &[u8]| hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret), message).as_ref().to_vec();
        jwt(&json!({ "alg": "HS256", "kid": id }), &claims, sign)
    };
    let payload = |claims: &serde_json::Value| base64(claims.to_string());
    provider.serve("/other-keys", "200 OK", &json!({ "keys": [other.jwk()] }).to_string());
    let forged = [
        other.sign(&claims),
        other.sign_with(json!({ "kid": null }), &claims),
        other.sign_with(json!({ "jwk": other.jwk(), "jku": format!("{}/other-keys", provider.origin) }), &claims),
        hs256("k", key.public_bytes()),
        hs256("shared", b"published by mistake"),
        jwt(&json!({ "alg": "RS256", "kid": "k" }), &claims, |_| Vec::new()),
        good.replace(&payload(&claims), &payload(&provider.claims(json!({ "scope": "orders:read orders:pii" })))),
    ];
    for token in forged {
        assert_invalid(&resource, &token, "not signed by a key of the issuer");
    }
    assert_eq!(provider.times_asked("/other-keys"), 0);
    assert_invalid(&resource, &key.sign_with(json!({ "crit": ["new"], "new": 1 }), &claims), "not a signed JWT");
}

#[test]
fn what_is_no_signed_jwt_is_refused_without_asking_the_provider() {
    let provider = Provider::start(&[]);
    let resource = Resource::start(&provider, "");
    let unsigned = |alg| jwt(&json!({ "alg": alg }), &provider.claims(json!({})), |_| Vec::new());
    for token in [&unsigned("none"), &unsigned("None"), "opaque", "..", "a.b.c", "a.b.c.d.e", &"A".repeat(6000)] {
        assert_invalid(&resource, token, "not a signed JWT");
    }
    assert_eq!(provider.times_asked(KEYS), 0);
}

#[test]
fn a_configured_audience_replaces_the_public_url() {
    let key = Signer::p256("k");
    let provider = Provider::start(&[key.jwk()]);
    let resource = Resource::start(&provider, "audience = 'api://orders'");
    assert_eq!(resource.status(&key.sign(&provider.claims(json!({ "aud": "api://orders" })))), 200);
    assert_invalid(&resource, &key.sign(&provider.claims(json!({}))), "another audience");
}

#[test]
fn a_token_in_use_still_expires() {
    let key = Signer::p256("k");
    let provider = Provider::start(&[key.jwk()]);
    let resource = Resource::start(&provider, "");
    // Within the 30 seconds that clocks may differ by, and soon past them.
    let token = key.sign(&provider.claims(json!({ "exp": now() - 22 })));
    assert_eq!(resource.status(&token), 200);
    eventually(|| resource.status(&token) == 401);
    assert_invalid(&resource, &token, "has expired");
}
