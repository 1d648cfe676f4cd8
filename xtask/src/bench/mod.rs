//! `cargo xtask bench`: Steelyard beside its peers, and how its time and memory grow.

mod advice;
mod calls;
mod contests;
mod growth;
mod memory;
mod rows;
mod workshop;

use std::path::PathBuf;

use clap::Args;

use self::workshop::Workshop;
use crate::Result;

#[derive(Args)]
pub(crate) struct Bench {
    /// Run only the rows whose names contain this. Other benchmarks are named here: `advice` for
    /// the recommendation, `memory` for its estimates, `sweep` for many shapes, and `tenfold` for
    /// the awkward shapes at ten times the rows
    #[arg(default_value = "")]
    filter: String,
    /// After `memory`, `sweep` or `tenfold`: run only the rows whose names contain this. After
    /// `advice`: `two` or `many`, for those classes alone; `prototypes`; or `arena`, or `arena:NAME` for one set
    #[arg(default_value = "")]
    within: String,
    /// Measure each main path at two sizes and on one thread, without peers (needs 9 GB of disk)
    #[arg(long)]
    growth: bool,
    /// For `advice`: a folder of CSV files with the columns class and fold, or one with such a
    /// folder named suite, and for `arena` one of that name. For the row of flights: a folder with large/flights.csv.gz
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
        if self.filter == "advice" && !self.within.starts_with("arena") {
            return advice::run(self.data.as_deref(), &self.within);
        }
        let workshop = Workshop::prepare(self.data.as_deref())?;
        println!("{} threads\n", rayon::current_num_threads());
        let (mut contests, filter) = match self.filter.as_str() {
            _ if self.growth => return growth::run(&workshop, &self.filter),
            "advice" => {
                let data = self.data.as_deref().ok_or("advice on the arena needs --data DIR")?;
                return advice::arena::run(
                    &workshop,
                    data,
                    self.within.split_once(':').map_or("", |(_, name)| name),
                );
            }
            "memory" => return memory::run(&workshop, &self.within),
            "sweep" => (rows::sweep(), &self.within),
            "tenfold" => (rows::tenfold(), &self.within),
            _ => (rows::all(), &self.filter),
        };
        contests.retain(|contest| contest.name.contains(filter));
        contests::run(&workshop, &contests)
    }
}
