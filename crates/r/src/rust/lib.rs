//! The native half of the R package. R calls one function, with a job's name and a list of its
//! arguments, and gets a list back. It builds without R, but links only into R.

mod arguments;
mod fitting;
mod rows;
mod using;
mod value;
mod worker;

use savvy::{Sexp, savvy};
use steelyard::Keywords;

use crate::arguments::Arguments;
use crate::value::Value;

fn run_job(job: &str, arguments: &Arguments<'_>) -> Result<Value, steelyard::Error> {
    match job {
        "compare" => fitting::compare(arguments),
        "fit" => fitting::fit(arguments),
        "resample" => fitting::resample(arguments),
        "predict" => using::predict(arguments),
        "list" => using::list(arguments),
        "evaluate" => using::evaluate(arguments),
        "explain" => using::explain(arguments),
        "update" => using::update(arguments),
        "export" => using::export(arguments),
        "write" => using::write(arguments),
        "load" => using::load(arguments),
        "save" => using::save(arguments),
        _ => Err(steelyard::Error::Input(format!("there is no job '{job}'"))),
    }
}

/// savvy makes of this the C function that `init.c` registers with R.
#[savvy]
fn steelyard_call(job: &str, arguments: Sexp) -> savvy::Result<Sexp> {
    let arguments = Value::from_r(arguments);
    let arguments = Arguments::new(&arguments);
    let refusal = |error: steelyard::Error| savvy::Error::new(Keywords::message(&error));
    let threads = arguments.count("n_jobs").map_err(refusal)?.unwrap_or(0);
    worker::run(threads, || run_job(job, &arguments))?.map_err(refusal)?.into_r()
}
