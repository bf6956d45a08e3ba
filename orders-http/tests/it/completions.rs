//! `completions`

use crate::client::binary_without_an_address;

#[test]
fn each_shell_is_told_of_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let output = binary_without_an_address().args(["completions", shell]).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        let script = String::from_utf8(output.stdout).unwrap();
        for word in ["orders-http", "token", "listen", "config"] {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
}
