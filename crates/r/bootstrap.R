# Packs the Rust workspace into tools/, so that a source tarball builds outside the checkout.
# Run it in this folder before R CMD build. pkgbuild, and so pak and devtools, do that themselves.

root <- normalizePath("../..")
archive <- file.path(normalizePath("tools"), "workspace.tar.gz")
staging <- file.path(tempfile(), "workspace")

files <- file.path("crates", list.files(file.path(root, "crates"), recursive = TRUE))
is_unused <- grepl("^crates/(cli|python)/|^crates/[^/]+/(tests|benches)/", files)
is_of_r <- grepl("^crates/r/", files) & !grepl("^crates/r/(Cargo.toml|src/rust/)", files)
for (file in c("Cargo.lock", files[!is_unused & !is_of_r])) {
  dir.create(dirname(file.path(staging, file)), recursive = TRUE, showWarnings = FALSE)
  stopifnot(file.copy(file.path(root, file), file.path(staging, file)))
}

manifest <- readLines(file.path(root, "Cargo.toml"))
manifest <- sub("^members = .*", 'members = ["crates/*"]', manifest)
writeLines(manifest[!startsWith(manifest, "default-members")], file.path(staging, "Cargo.toml"))

setwd(dirname(staging))
utils::tar(archive, "workspace", compression = "gzip", tar = "internal")
