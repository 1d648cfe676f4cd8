# Builds the Rust library, and writes the src/Makevars that links it.

# A checkout has the workspace two folders up. A source tarball carries it; see bootstrap.R.
find_workspace <- function() {
  if (file.exists("../../crates/r/Cargo.toml")) {
    return("../..")
  }
  if (!file.exists("tools/workspace.tar.gz")) {
    stop(
      "the Rust sources are missing; install from a checkout, ",
      "or run bootstrap.R before R CMD build"
    )
  }
  utils::untar("tools/workspace.tar.gz", exdir = "tools")
  "tools/workspace"
}

find_cargo <- function() {
  found <- Sys.which(c("cargo", path.expand("~/.cargo/bin/cargo")))
  if (!any(nzchar(found))) {
    stop("steelyard is written in Rust; install that from https://rustup.rs, and try again")
  }
  found[nzchar(found)][[1]]
}

# The library's path, and the flags for the system's libraries that it needs.
build_library <- function(workspace) {
  target <- if (.Platform$OS.type == "windows") "x86_64-pc-windows-gnu"
  folder <- Sys.getenv("CARGO_TARGET_DIR", file.path(workspace, "target"))
  Sys.setenv(R_INCLUDE_DIR = R.home("include"))
  arguments <- shQuote(c(
    "rustc", "--release", "--package", "steelyard-r", "--color", "never",
    "--manifest-path", file.path(workspace, "Cargo.toml"), "--target-dir", folder,
    if (!is.null(target)) c("--target", target),
    "--", "--print", "native-static-libs"
  ))
  if (system2(find_cargo(), arguments) != 0) {
    stop("cargo could not build the Rust library")
  }
  # With nothing left to build, cargo repeats what the compiler said.
  said <- system2(find_cargo(), arguments, stdout = TRUE, stderr = TRUE)
  list(
    path = paste(c(folder, target, "release", "libsteelyard_r.a"), collapse = "/"),
    flags = sub(".*native-static-libs: ", "", grep("native-static-libs: ", said, value = TRUE))
  )
}

# The checks name a library that is built already.
built <- Sys.getenv("STEELYARD_R_LIBRARY")
rust <- if (nzchar(built)) list(path = built) else build_library(find_workspace())
path <- shQuote(normalizePath(rust$path, winslash = "/", mustWork = TRUE))
writeLines(paste(c("PKG_LIBS =", path, rust$flags), collapse = " "), "src/Makevars")
# make does not know that the package depends on the library.
unlink(c("src/steelyard.so", "src/steelyard.dll"))
