/// Work that is estimated to need more memory than is allowed. Reading, fitting and measuring
/// distances are all refused through [`OverBudget::check`], against one limit.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{what} needs about {} of memory, and {} is allowed", size(*needed), size(*allowed))]
#[non_exhaustive]
pub struct OverBudget {
    /// The largest thing to be held.
    pub what: String,
    /// The estimate, in bytes. It is a float so that no claimed size can overflow.
    pub needed: f64,
    /// The limit, in bytes.
    pub allowed: f64,
}

impl OverBudget {
    /// Compares `needed` bytes with `allowed` ones; `what` names the work.
    ///
    /// # Errors
    /// If more is needed than allowed.
    pub fn check(needed: f64, allowed: u64, what: impl FnOnce() -> String) -> Result<(), Self> {
        let allowed = allowed as f64;
        if needed <= allowed { Ok(()) } else { Err(Self { what: what(), needed, allowed }) }
    }

    /// A number of bytes as the message writes it.
    pub fn size(bytes: f64) -> String {
        size(bytes)
    }
}

fn size(bytes: f64) -> String {
    match bytes {
        1e9.. => format!("{:.1} GB", bytes / 1e9),
        1e6.. => format!("{:.1} MB", bytes / 1e6),
        _ => format!("{:.1} kB", bytes / 1e3),
    }
}
