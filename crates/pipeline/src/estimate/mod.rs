//! The memory and the time that a model with a method will take, estimated before it runs.

mod memory;
mod plan;
pub(crate) mod work;

pub(crate) use self::memory::MemoryEstimate;
pub(crate) use self::plan::Assume;
use crate::Error;
use crate::settings::Context;
use crate::spec::Arm;

/// What one arm holds at once. Inner folds run before the outer one fills its caches, so they add
/// nothing; nor do fits that the caller makes.
pub(crate) fn memory_of_arm(context: &Context<'_>, arm: Arm<'_>, assume: Assume) -> MemoryEstimate {
    if arm.is_fitted_by_caller() {
        return MemoryEstimate::default();
    }
    MemoryEstimate::of(context, Some(arm.model), &arm.method.recipe, assume)
}

/// Refuses an arm that makes no sense on the problem, or that cannot fit in memory.
pub(crate) fn check_arm(context: &Context<'_>, arm: Arm<'_>) -> Result<(), Error> {
    arm.check(context)?;
    memory_of_arm(context, arm, Assume::FewKept).check(context)
}
