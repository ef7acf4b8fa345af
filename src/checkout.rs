//! The user's Nockchain checkout, which supplies the Hoon toolchain.

use std::path::{Path, PathBuf};

use crate::Error;

const COMPILER: &str = "crates/hoonc/bootstrap/hoonc.jam";
const PREWARM: &str = "crates/hoonc/bootstrap/hoonc-prewarm.jam";
const PRELUDE: &str = "crates/hoonc/hoon/hoon-138.hoon";

/// A directory that holds Nockchain's source.
#[derive(Clone, Debug)]
pub struct Checkout(PathBuf);

impl Checkout {
    /// The checkout at `root`.
    pub fn open(root: &Path) -> Result<Checkout, Error> {
        if root.join(COMPILER).is_file() {
            Ok(Checkout(root.into()))
        } else {
            Err(Error::invalid(root, format!("not a Nockchain checkout: it has no {COMPILER}")))
        }
    }

    /// The checkout that is `named`, else the one in `NOCKCHAIN_DIR`, else the one holding `entry`.
    pub fn find(named: Option<&Path>, entry: &Path) -> Result<Checkout, Error> {
        let variable = std::env::var_os("NOCKCHAIN_DIR").filter(|value| !value.is_empty());
        if let Some(root) = named.or(variable.as_deref().map(Path::new)) {
            return Checkout::open(root);
        }
        let entry = entry.canonicalize().unwrap_or_default();
        entry.ancestors().find_map(|root| Checkout::open(root).ok()).ok_or(Error::NoCheckout)
    }

    /// Its top directory.
    pub fn root(&self) -> &Path {
        &self.0
    }

    /// The files that its toolchain is derived from.
    pub fn toolchain_files(&self) -> [PathBuf; 2] {
        [self.compiler(), self.prewarm()]
    }

    pub(crate) fn compiler(&self) -> PathBuf {
        self.0.join(COMPILER)
    }

    pub(crate) fn prewarm(&self) -> PathBuf {
        self.0.join(PREWARM)
    }

    /// The text of its standard library.
    pub fn prelude(&self) -> PathBuf {
        self.0.join(PRELUDE)
    }
}
