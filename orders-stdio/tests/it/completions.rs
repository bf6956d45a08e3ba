//! `completions`

use std::process::Command;

use crate::client::binary;

fn script(shell: &str) -> String {
    let output = binary(&["completions", shell]).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn each_shell_is_told_of_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = script(shell);
        for word in ["orders-stdio", "diagnose", "timezone", "json"] {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
}

#[test]
fn only_flags_that_take_a_path_complete_files() {
    let script = script("zsh");
    for (flag, takes_a_path) in [("--config=", true), ("--data=", true), ("--docs=", true), ("--currency=", false)] {
        let line = script.lines().find(|line| line.contains(flag)).unwrap();
        assert_eq!(line.contains(":_files") || line.contains(":_default"), takes_a_path, "{line}");
    }
}

#[test]
fn an_unknown_shell_is_told_the_known_ones() {
    let output = binary(&["completions", "csh"]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("zsh"));
}

#[test]
#[ignore = "needs bash"]
fn bash_completes_a_commands_own_flags() {
    let press_tab = r#"
        COMP_WORDS=(orders-stdio diagnose --js) COMP_CWORD=2
        registered=$(complete -p orders-stdio)
        registered=${registered#*-F }
        ${registered%% *} orders-stdio --js diagnose
        echo "${COMPREPLY[@]}"
    "#;
    let output = Command::new("bash").arg("-c").arg(script("bash") + press_tab).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "--json\n", "{output:?}");
}
