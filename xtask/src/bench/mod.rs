//! `cargo xtask bench`: Steelyard beside its peers, and how its time and memory grow.

mod advice;
mod calls;
mod contests;
mod growth;
mod workshop;

use std::path::PathBuf;

use clap::Args;

use self::workshop::Workshop;
use crate::Result;

#[derive(Args)]
pub(crate) struct Bench {
    /// Run only the rows whose names contain this; `advice` measures the recommendation instead
    #[arg(default_value = "")]
    filter: String,
    /// Measure each main path at two sizes and on one thread, without peers (needs 9 GB of disk)
    #[arg(long)]
    growth: bool,
    /// For `advice`: a folder of CSV files with the columns class and fold, or one with such a
    /// folder named suite
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Time one library call in this process, so that its peak memory is its own
    #[arg(long, hide = true, value_name = "FILE")]
    call_on: Option<PathBuf>,
}

impl Bench {
    pub(crate) fn run(&self) -> Result<()> {
        if let Some(data) = &self.call_on {
            return calls::run(&self.filter, data);
        }
        if self.filter == "advice" {
            return advice::run(self.data.as_deref().ok_or("advice needs --data DIR")?);
        }
        let workshop = Workshop::prepare()?;
        println!("{} threads\n", rayon::current_num_threads());
        if self.growth {
            growth::run(&workshop, &self.filter)
        } else {
            contests::run(&workshop, &self.filter)
        }
    }
}
