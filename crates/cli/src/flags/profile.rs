//! The flags that choose a profile and change its keys.

use phrasemark_suite::ProfileChoice;

#[derive(clap::Args)]
pub(crate) struct ProfileFlags {
    /// Where the data and settings come from: sample, quick, standard, beyond, applied, applied-quick, paper or a TOML file [default: standard]
    #[arg(long)]
    profile: Option<String>,
    /// Change a key of the profile
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl ProfileFlags {
    pub fn into_choice(self) -> ProfileChoice {
        let mut choice = ProfileChoice::default();
        choice.name = self.profile;
        choice.set = self.set;
        choice
    }
}
