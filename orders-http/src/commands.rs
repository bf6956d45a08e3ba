//! The terminal commands.

use std::io::{self, Write};

use orders_mcp::internal::Completions;

use crate::token::NewToken;

/// What `orders-http` can do besides serving.
#[derive(Debug, clap::Subcommand)]
#[non_exhaustive]
pub enum Command {
    /// Make a token. It goes to stderr, and its entry for the configuration to stdout
    Token {
        /// Who it is for, as the audit log will show
        name: String,
    },
    /// Print a shell's completion script
    Completions(Completions),
}

impl Command {
    /// Runs the command and prints its answer. `program` describes the whole command line, for completions.
    ///
    /// # Errors
    ///
    /// If the answer can't be written, or the system has no randomness for a token.
    pub fn run(self, program: clap::Command) -> io::Result<()> {
        match self {
            Self::Token { name } => print_token(&name),
            Self::Completions(command) => print_script(&command.script(program)),
        }
    }
}

fn print_token(name: &str) -> io::Result<()> {
    let NewToken { secret, entry } = NewToken::named(name)?;
    writeln!(io::stderr(), "The token is shown only now. Send it as `Authorization: Bearer …`.\n\n{secret}\n")?;
    write!(io::stdout(), "{entry}")
}

fn print_script(script: &str) -> io::Result<()> {
    match io::stdout().write_all(script.as_bytes()) {
        // A reader may leave early, as `head` does.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}
